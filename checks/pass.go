package checks

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// Pass is one call of a check: its input, and where its results go. Its
// methods are safe for concurrent use.
type Pass struct {
	*Tree

	Check *Check
	// Files are the existing files that matched, sorted.
	Files []string
	// Deleted are the matching files that the change deleted or renamed away.
	Deleted []string
	// Options is the value that Check.Options returned, filled in.
	Options any

	mu      sync.Mutex
	outcome Outcome
}

// Outcome is everything that a check reported.
type Outcome struct {
	Findings []Finding
	Notes    []Note
	// Skipped is the reason why the check verified nothing.
	Skipped string
	// Incomplete holds the reasons why it could not verify everything.
	Incomplete []string
	// Command and ExitCode describe the program that the check ran, if any.
	Command  []string
	ExitCode int
}

// OptionsOf returns the options of a check whose Options function returns *T.
func OptionsOf[T any](pass *Pass) *T {
	options, ok := pass.Options.(*T)
	if !ok {
		panic(fmt.Sprintf("%s: options are %T, not %T", pass.Check.Name, pass.Options, options))
	}
	return options
}

// Report records a finding.
func (p *Pass) Report(finding Finding) {
	finding.Check = p.Check.Name
	finding.Severity = cmp.Or(finding.Severity, Error)
	p.update(func(o *Outcome) { o.Findings = append(o.Findings, finding) })
}

// Note records a fact about a file that is no fault, such as why a page will
// not be published.
func (p *Pass) Note(file, text string) {
	p.update(func(o *Outcome) { o.Notes = append(o.Notes, Note{File: file, Text: text}) })
}

// Skip records that the check could not look at anything, for a reason that
// is no fault of its own, such as a site that does not build.
func (p *Pass) Skip(reason string) {
	p.update(func(o *Outcome) { o.Skipped = reason })
}

// Incomplete records that something could not be verified. The result is then
// never called verified.
func (p *Pass) Incomplete(reason string) {
	p.update(func(o *Outcome) {
		if !slices.Contains(o.Incomplete, reason) {
			o.Incomplete = append(o.Incomplete, reason)
		}
	})
}

// Ran records the program that the check started and how it exited.
func (p *Pass) Ran(command []string, exitCode int) {
	p.update(func(o *Outcome) { o.Command, o.ExitCode = command, exitCode })
}

// Outcome returns what has been reported so far.
func (p *Pass) Outcome() Outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	outcome := p.outcome
	outcome.Findings, outcome.Notes = slices.Clone(outcome.Findings), slices.Clone(outcome.Notes)
	return outcome
}

func (p *Pass) update(change func(*Outcome)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.outcome)
}
