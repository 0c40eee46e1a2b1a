package checks

import (
	"cmp"
	"slices"
	"sync"
	"time"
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

	mu           sync.Mutex
	outcome      Outcome
	saysExamined bool
}

// Outcome is everything that a check reported.
type Outcome struct {
	Findings []Finding
	Silenced []Finding
	Notes    []Note
	// Examined and Used hold what the methods of those names were given.
	Examined, Used []string
	// Expires is the earliest time that the method of that name was given.
	Expires time.Time
	// Skipped is the reason why the check verified nothing.
	Skipped string
	// Blocked says that this reason is a fault of the project.
	Blocked bool
	// Incomplete holds the reasons why it could not verify everything.
	Incomplete []string
	// Command and ExitCode describe the program that the check ran, if any.
	Command  []string
	ExitCode int
}

// Examined records that the check judged these files. A file that no check
// examined is not verified. A check that never calls it, even with no names, is
// taken to have examined those of its files that were read through the tree.
func (p *Pass) Examined(names ...string) {
	p.update(func(o *Outcome) { o.Examined, p.saysExamined = append(o.Examined, names...), true })
}

// Expires records a time from which the result may differ though no file has
// changed, such as when a scheduled page goes out.
func (p *Pass) Expires(at time.Time) {
	p.update(func(o *Outcome) {
		if o.Expires.IsZero() || !at.IsZero() && at.Before(o.Expires) {
			o.Expires = at
		}
	})
}

// Used records files and folders that the result rests on and that were not read
// through the tree, such as what a program opened or looked for in vain. They
// may be ignored by git, or absolute. A folder stands for its list of names.
func (p *Pass) Used(paths ...string) {
	p.update(func(o *Outcome) { o.Used = append(o.Used, paths...) })
}

// Report records a finding.
func (p *Pass) Report(finding Finding) {
	p.update(func(o *Outcome) { o.Findings = append(o.Findings, p.complete(finding)) })
}

// Silence records a finding that a comment of [Check.Comments] switched off.
func (p *Pass) Silence(finding Finding) {
	p.update(func(o *Outcome) { o.Silenced = append(o.Silenced, p.complete(finding)) })
}

func (p *Pass) complete(finding Finding) Finding {
	finding.Check, finding.Severity = p.Check.Name, cmp.Or(finding.Severity, Error)
	return finding
}

// Note records a fact about a file that is no fault, such as why a page will
// not be published.
func (p *Pass) Note(file, text string) {
	p.update(func(o *Outcome) { o.Notes = append(o.Notes, Note{File: file, Text: text}) })
}

// Skip records that the check could not look at anything, for a reason that
// is no fault of its own or of the project, such as being offline.
func (p *Pass) Skip(reason string) {
	p.update(func(o *Outcome) { o.Skipped = reason })
}

// Block records that the check could not look because the project is broken,
// such as a site that does not build. Unless another check fails the result
// for that, the result is errored: an old fault must not hide new ones.
func (p *Pass) Block(reason string) {
	p.update(func(o *Outcome) { o.Skipped, o.Blocked = reason, true })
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
	outcome.Silenced = slices.Clone(outcome.Silenced)
	if !p.saysExamined {
		outcome.Examined = slices.DeleteFunc(slices.Clone(p.Files), func(name string) bool { return !p.wasRead(name) })
	}
	return outcome
}

func (p *Pass) update(change func(*Outcome)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.outcome)
}
