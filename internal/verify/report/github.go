package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// GitHub keeps this many annotations of each level from a step, and this much
// of each message. It drops the rest without a word.
const (
	maxAnnotations    = 10
	maxAnnotationText = 4000
)

// annotation is one workflow command.
type annotation struct {
	level, properties, message string
}

// writeGitHub prints the annotations that matter most, then a log of everything.
func writeGitHub(w io.Writer, result runner.Result, opts Options) {
	shown, left := map[string]int{}, 0
	for _, a := range annotations(result, opts) {
		if shown[a.level]++; shown[a.level] > maxAnnotations {
			left++
			continue
		}
		message := escapeMessage(text.Terminal(text.Clip(a.message, maxAnnotationText)))
		fmt.Fprintf(w, "::%s %s::%s\n", a.level, a.properties, message)
	}
	if left > 0 {
		fmt.Fprintf(w, "::notice title=gatepost::%d more not annotated, "+
			"as GitHub shows only %d of each level; the log lists all\n", left, maxAnnotations)
	}
	writeText(w, result, Options{})
}

// annotations returns all there could be: checks that did not finish, then
// findings in changed files, then the others.
func annotations(result runner.Result, opts Options) (all []annotation) {
	for _, check := range result.Checks {
		level := "warning"
		if check.Status == runner.CheckErrored && result.Status != runner.Incomplete {
			level = "error"
		}
		if check.Reason != "" {
			all = append(all, annotation{level, "title=" + escapeProperty(check.Title()), explanation(check)})
		}
	}
	changed := map[string]bool{"": true}
	if opts.Change != nil {
		for _, file := range opts.Change.Files {
			changed[file.Path] = true
		}
	}
	rank := func(finding checks.Finding) int {
		switch {
		case runner.IsOlder(finding):
			return 2
		case !changed[finding.File]:
			return 1
		}
		return 0
	}
	byRank := func(a, b checks.Finding) int { return rank(a) - rank(b) }
	for _, finding := range slices.SortedStableFunc(slices.Values(result.Findings), byRank) {
		all = append(all, annotation{string(finding.Severity), properties(finding, opts), advice(finding)})
	}
	return all
}

func properties(finding checks.Finding, opts Options) string {
	var list []string
	if finding.File != "" {
		list = append(list, "file="+escapeProperty(opts.inRepository(finding.File)))
		if finding.Line > 0 {
			list = append(list, "line="+strconv.Itoa(finding.Line))
		}
		if finding.Line > 0 && finding.Column > 0 {
			list = append(list, "col="+strconv.Itoa(finding.Column))
		}
	}
	return strings.Join(append(list, "title="+escapeProperty(ruleID(finding))), ",")
}

func escapeMessage(s string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(s)
}

func escapeProperty(s string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeMessage(text.Terminal(s)))
}
