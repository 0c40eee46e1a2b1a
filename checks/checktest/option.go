package checktest

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// Option changes how a check is run, or how it is expected to end.
type Option func(*setup)

type setup struct {
	tree    *checks.Tree
	match   config.Match
	options string
	// wantError and wantSkip are nil when the check must run to its end.
	wantError, wantSkip *regexp.Regexp
}

// Options sets the check's options, written in YAML as in gatepost.yaml.
func Options(yaml string) Option { return func(s *setup) { s.options = yaml } }

// Match limits the check's files as a rule's globs do. The default is all.
func Match(globs ...string) Option { return func(s *setup) { s.match.Artifact = globs } }

// Env edits the environment, which by default is trusted and online, at
// 2027-01-15T12:00:00Z.
func Env(edit func(*checks.Env)) Option { return func(s *setup) { edit(&s.tree.Env) } }

// Change presents the files as the result of a change.
func Change(change *checks.Change) Option { return func(s *setup) { s.tree.Change = change } }

// Overlay runs the check as a baseline. A nil content hides a file.
func Overlay(files map[string][]byte) Option {
	return func(s *setup) { s.tree.Overlay = maps.Clone(files) }
}

// WantError expects the check to break with an error that matches pattern.
func WantError(pattern string) Option {
	return func(s *setup) { s.wantError = regexp.MustCompile(pattern) }
}

// WantSkip expects the check to skip for a reason that matches pattern.
func WantSkip(pattern string) Option {
	return func(s *setup) { s.wantSkip = regexp.MustCompile(pattern) }
}

// decodeOptions takes the options through the real configuration reader.
func (s *setup) decodeOptions(check *checks.Check) (any, error) {
	const indent = "\n        "
	source := "after_tool:\n  match: {artifact: any}\n  checks:\n    - " + check.Name + ":" +
		indent + strings.ReplaceAll(s.options, "\n", indent)
	cfg, err := config.Parse(project.ConfigFile, []byte(source), []*checks.Check{check})
	if err != nil {
		return nil, err
	}
	return cfg.AfterTool[0].Checks[0].Options, nil
}

// judgeEnd complains if the check did not end in the expected way.
func (s *setup) judgeEnd(outcome checks.Outcome, err error) (complaints []string) {
	judge := func(what, got string, want *regexp.Regexp) {
		if want == nil && got != "" {
			complaints = append(complaints, fmt.Sprintf("unexpected %s: %s", what, got))
		} else if want != nil && (got == "" || !want.MatchString(got)) {
			complaints = append(complaints, fmt.Sprintf("%s is %q, want a match for %#q", what, got, want))
		}
	}
	broke := ""
	if err != nil {
		broke = err.Error()
	}
	judge("error", broke, s.wantError)
	judge("skip", outcome.Skipped, s.wantSkip)
	return complaints
}
