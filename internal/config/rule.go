package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/fspath"
)

// Rule says which checks verify which files.
type Rule struct {
	Match  Match          `yaml:"match"`
	Checks List[CheckUse] `yaml:"checks"`
	// When is edit, or stop or commit for checks too slow to run after each edit.
	When When `yaml:"when"`
	// Timeout bounds one attempt of each check.
	Timeout Duration `yaml:"timeout"`
	// Retry is how often a check that did not pass is tried again.
	Retry     int       `yaml:"retry"`
	OnError   OnError   `yaml:"on_error"`
	OnFailure OnFailure `yaml:"on_failure"`
	// Fix has hooks apply the fixes that are certain.
	Fix bool `yaml:"fix"`

	// Line is where the rule stands in its file. It is 0 for a default rule.
	Line int `yaml:"-"`
	// Personal marks a rule from a file outside the project, which needs no trust.
	Personal bool `yaml:"-"`
	// Managed marks a rule from managed settings, whose findings no project can lift.
	Managed bool `yaml:"-"`
	// Trusted marks a rule of a project whose settings the person has accepted.
	Trusted bool `yaml:"-"`
}

// Validate refuses a rule that could never run.
func (r *Rule) Validate() error {
	switch {
	case len(r.Match.Artifact) == 0:
		return errors.New("the rule has no match.artifact; give a glob such as content/**/*.md")
	case len(r.Checks) == 0:
		return errors.New("the rule has no checks")
	case r.Retry < 0:
		return fmt.Errorf("retry is %d; use 0 or more", r.Retry)
	}
	return nil
}

// maxGlobGroups bounds a glob's alternatives, whose cost multiplies.
const maxGlobGroups = 8

// Match selects files.
type Match struct {
	// Artifact holds doublestar globs. One that starts with ! excludes.
	Artifact List[string] `yaml:"artifact"`
}

// Validate refuses globs that are malformed or match nothing.
func (m *Match) Validate() error {
	for _, glob := range m.Artifact {
		pattern := normalGlob(strings.TrimPrefix(glob, "!"))
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a valid glob", glob)
		}
		if strings.Count(pattern, "{") > maxGlobGroups {
			return fmt.Errorf("%q has more than the limit of %d {…} groups; write it as a list of globs",
				glob, maxGlobGroups)
		}
	}
	if len(m.Artifact) > 0 && len(m.Includes()) == 0 {
		return errors.New(`every glob excludes, so nothing can match; add one that includes, such as "**"`)
	}
	return nil
}

// Includes returns the globs that do not exclude.
func (m *Match) Includes() []string {
	return slices.DeleteFunc(slices.Clone(m.Artifact), func(glob string) bool { return strings.HasPrefix(glob, "!") })
}

// Matches reports whether some glob includes the project-relative name and
// none excludes it. The order of the globs does not matter.
func (m *Match) Matches(name string) bool {
	anyMatches := func(excluding bool) bool {
		return slices.ContainsFunc(m.Artifact, func(glob string) bool {
			pattern, excludes := strings.CutPrefix(glob, "!")
			return excludes == excluding && doublestar.MatchUnvalidated(normalGlob(pattern), name)
		})
	}
	return anyMatches(false) && !anyMatches(true)
}

// normalGlob accepts the ways in which people write a path: with Windows
// separators, from ./ or /, and a folder with a final slash for all below it.
func normalGlob(glob string) string {
	if !strings.Contains(glob, "/") {
		glob = fspath.Slashed(glob)
	}
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	return strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
}

// CheckUse is a check with the options that a rule gives it.
type CheckUse struct {
	Check   *checks.Check
	Options any
}

// When is the moment at which a rule runs in hooks.
type When string

// The moments. The zero value is Edit.
const (
	Edit When = "edit"
	Stop When = "stop"
	// Commit rules run before the agent commits or opens a pull request, and at the stop.
	Commit When = "commit"
)

// Values implements [Enum].
func (When) Values() []string { return []string{string(Edit), string(Stop), string(Commit)} }

// OnError says what it means when a check breaks.
type OnError string

// Warn is the value of on_error and on_failure that reports without failing.
const Warn = "warn"

// Values implements [Enum].
func (OnError) Values() []string { return []string{"fail", Warn} }

// OnFailure says what it means when a check finds errors.
type OnFailure string

// Values implements [Enum].
func (OnFailure) Values() []string { return []string{"keep_artifact_and_mark_failed", Warn} }
