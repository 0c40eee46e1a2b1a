// Package runner matches files to rules, runs their checks and sums up what
// they found. Hooks, the terminal and CI all verify files through [Run].
package runner

import (
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/event"
)

// Status sums up a run of the checks.
type Status string

// The statuses of a [Result].
const (
	Verified   Status = "verified"
	Failed     Status = "failed"
	Errored    Status = "errored"
	Incomplete Status = "incomplete"
	Skipped    Status = "skipped"
)

// CheckStatus is how one check ended.
type CheckStatus string

// The statuses of a [CheckResult].
const (
	CheckPassed  CheckStatus = "passed"
	CheckFailed  CheckStatus = "failed"
	CheckSkipped CheckStatus = "skipped"
	CheckErrored CheckStatus = "errored"
)

// Result is everything that one run of the checks found, in a stable order.
type Result struct {
	Status   Status           `json:"status"`
	Checks   []CheckResult    `json:"checks"`
	Findings []checks.Finding `json:"findings"`
	// Silenced counts the findings that comments removed, and SilencedAt lists them.
	Silenced   int        `json:"silenced,omitempty"`
	SilencedAt []Silenced `json:"silenced_at,omitempty"`
	// Unapproved lists the changes to the checks that had no effect. It can hold
	// more than [CheckChanges] does, as one settings file may name another.
	Unapproved []CheckChange `json:"unapproved,omitempty"`
	// Fixed lists the fixes that were applied before the checks ran for the last time.
	Fixed []Fixed `json:"fixed,omitempty"`
	// Waiting names the checks that were left for the agent's stop.
	Waiting []string `json:"waiting,omitempty"`
	// Decisions holds the gate's answers to a change. Only ci sets it.
	Decisions []event.Answered `json:"decisions,omitzero"`
	// Artifacts holds each requested file that a rule matched or, deleted or
	// not, that a check read or is affected by.
	Artifacts []Artifact `json:"-"`
	// Inputs holds the sorted absolute paths of the files and folders that the
	// checks read or looked for. What a program reads by itself is not among them.
	Inputs []string `json:"-"`
	// Expires, unless zero, is when the result may differ though no input has changed.
	Expires time.Time `json:"-"`
}

// Silenced is a finding that a comment removed.
type Silenced struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Check string `json:"check"`
}

// CheckResult is how one use of a check ended.
type CheckResult struct {
	Check string `json:"check"`
	// Name tells apart several uses of one check.
	Name   string      `json:"name,omitempty"`
	Status CheckStatus `json:"status"`
	// Reason says why the check was skipped, errored or is incomplete.
	Reason     string   `json:"reason,omitempty"`
	DurationMS int64    `json:"duration_ms"`
	Command    []string `json:"command,omitempty"`
	ExitCode   *int     `json:"exit_code,omitempty"`
	// Notes are facts that are no faults, such as why a page is not published.
	Notes []checks.Note `json:"notes,omitempty"`
}

// Title names the use of the check for people.
func (c CheckResult) Title() string { return title(c.Check, c.Name) }

// Incomplete reports whether the check found no error but could not verify everything.
func (c CheckResult) Incomplete() bool { return c.Status == CheckPassed && c.Reason != "" }

func title(check, name string) string {
	if name == "" {
		return check
	}
	return check + " (" + name + ")"
}

// Count returns the number of findings of a severity.
func (r Result) Count(severity checks.Severity) (n int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

// Artifact is what the checks established about one file's content.
type Artifact struct {
	Path string
	// Hash is the hexadecimal SHA-256 of the content as it was before the
	// checks began. It is empty for a deleted file.
	Hash string
	// State is Verified only if every check of every matching rule passed, and
	// one of them examined the file.
	State event.ArtifactState
}
