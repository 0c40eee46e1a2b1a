// Package report renders the result of the checks. Formats only render: the
// runner has already redacted the result, and the exit status comes from it.
// In every format, text from files and programs stays text.
package report

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Format is a way to print a result.
type Format string

// The formats. Only JSON prints the result's decisions.
const (
	Text   Format = "text"
	JSON   Format = "json"
	GitHub Format = "github"
	SARIF  Format = "sarif"
	JUnit  Format = "junit"
)

// Options is what formats need beyond the result.
type Options struct {
	// Source, if set, returns a project file's content. SARIF then gives fixes
	// by line and column too.
	Source func(name string) ([]byte, error)
	// Excerpts makes Text show the line of each finding, from Source.
	Excerpts bool
	// Color lets Text use terminal colours.
	Color bool
	// Prefix is the project's folder within its repository. GitHub and SARIF
	// name files from the repository's root.
	Prefix string
	// Change puts the annotations of its files before the others.
	Change *checks.Change
}

// Write prints a result.
func Write(w io.Writer, format Format, result runner.Result, opts Options) error {
	out := bufio.NewWriter(w) // It keeps the first write error for Flush.
	var err error
	switch format {
	case Text:
		writeText(out, result, opts)
	case JSON:
		err = writeJSON(out, result)
	case GitHub:
		writeGitHub(out, result, opts)
	case SARIF:
		err = writeJSON(out, sarifOf(result, opts))
	case JUnit:
		err = writeJUnit(out, result)
	default:
		err = fmt.Errorf("unknown format %q", format)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

func writeJSON(w io.Writer, value any) error { return text.JSONEncoder(w, "  ").Encode(value) }

// Summary says in one line how a run ended.
func Summary(result runner.Result) string {
	tally := map[string]int{}
	for _, check := range result.Checks {
		tally[ending(check)]++
	}
	var parts, ended []string
	for _, severity := range []checks.Severity{checks.Error, checks.Warning} {
		if n := result.Count(severity); n > 0 {
			parts = append(parts, count(n, string(severity)))
		}
	}
	if len(result.Fixed) > 0 {
		parts = append(parts, count(len(result.Fixed), "fault")+" fixed")
	}
	if result.Silenced > 0 {
		parts = append(parts, count(result.Silenced, "finding")+" silenced")
	}
	for _, how := range []string{"failed", "errored", "skipped", "incomplete", "passed"} {
		if n := tally[how]; n > 0 && len(ended) == 0 {
			ended = append(ended, count(n, "check")+" "+how)
		} else if n > 0 {
			ended = append(ended, strconv.Itoa(n)+" "+how)
		}
	}
	var clauses []string
	if result.Status == runner.Skipped {
		clauses = append(clauses, "no file matched a check, so nothing was checked")
	}
	if len(parts) > 0 {
		clauses = append(clauses, strings.Join(parts, ", "))
	}
	if len(ended) > 0 {
		clause := strings.Join(ended, ", ")
		if len(result.Artifacts) > 0 {
			clause += " on " + count(len(result.Artifacts), "file")
		}
		clauses = append(clauses, clause)
	}
	if len(clauses) == 0 {
		return string(result.Status)
	}
	return string(result.Status) + ": " + strings.Join(clauses, "; ")
}

// ending is a check's status, except that one that left something unverified
// is not said to have passed.
func ending(check runner.CheckResult) string {
	if check.Incomplete() {
		return "incomplete"
	}
	return string(check.Status)
}

// explanation says why a check has a reason.
func explanation(check runner.CheckResult) string {
	return check.Title() + " " + ending(check) + ": " + check.Reason
}

// fixLine says what a fix did.
func fixLine(fixed runner.Fixed) string {
	return text.Line(fixed.File + ": fixed: " + fixed.Text + " [" + fixed.Check + "]")
}

// unapprovedLines say which changes to the checks had no effect. A loss is among the findings.
func unapprovedLines(result runner.Result) (lines []string) {
	for _, change := range result.Unapproved {
		if place := Position(checks.Finding{File: change.File, Line: change.Line}); !change.IsLoss {
			lines = append(lines, text.Line(place+": not approved by a person, so it has no effect: "+change.Text))
		}
	}
	return lines
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Position returns as much of file:line:column as is known.
func Position(finding checks.Finding) string {
	switch {
	case finding.File == "" || finding.Line <= 0:
		return finding.File
	case finding.Column <= 0:
		return fmt.Sprintf("%s:%d", finding.File, finding.Line)
	default:
		return fmt.Sprintf("%s:%d:%d", finding.File, finding.Line, finding.Column)
	}
}

// advice is a finding's message followed by its help.
func advice(finding checks.Finding) string {
	if finding.Help == "" {
		return finding.Message
	}
	first, rest, more := strings.Cut(finding.Message, "\n")
	if more {
		return first + "; " + finding.Help + "\n" + rest
	}
	return first + "; " + finding.Help
}

// ruleID names the check, and the rule within it if there is one.
func ruleID(finding checks.Finding) string {
	if finding.Rule == "" {
		return finding.Check
	}
	return finding.Check + "/" + finding.Rule
}

// inRepository returns a file's name from the repository's root.
func (o Options) inRepository(name string) string { return path.Join(o.Prefix, name) }
