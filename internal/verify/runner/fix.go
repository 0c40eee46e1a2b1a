package runner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
)

// FixMode says which of the checks' fixes are applied.
type FixMode int

const (
	// FixNothing leaves the project alone.
	FixNothing FixMode = iota
	// FixByRule mends the new errors of the rules that say fix: true.
	FixByRule
	// FixAll mends every finding that has a fix.
	FixAll
)

// maxFixRounds bounds how often fixes are applied and the checks run again. One
// round is not always enough, as fixes can overlap or uncover other faults.
const maxFixRounds = 5

// Fixed is a fix that was applied.
type Fixed struct {
	// File is the file that was edited.
	File  string `json:"file"`
	Check string `json:"check"`
	Text  string `json:"text"`
}

// editPlan is a set of fixes that can be applied together.
type editPlan struct {
	run   *run
	files map[string]*editedFile
	fixed []Fixed
}

type editedFile struct {
	// content is what the disk holds, and hash is empty if it may not be edited.
	content []byte
	hash    string
	// edits are in order, and none touches another.
	edits []checks.Edit
}

func (r *run) planFixes() *editPlan {
	plan := &editPlan{run: r, files: map[string]*editedFile{}}
	for _, j := range r.jobs {
		byRule := r.Fix == FixByRule && j.fix && r.Config.Mode != config.Observe
		if j.outcome.err != nil || !byRule && r.Fix != FixAll {
			continue
		}
		for _, finding := range j.outcome.Findings {
			if finding.Fix != nil && (r.Fix == FixAll || !IsOlder(finding)) && plan.add(finding.Fix) {
				for _, edit := range finding.Fix.Edits {
					fixed := Fixed{File: edit.File, Check: finding.Check, Text: safe(finding.Fix.Text)}
					if edit == finding.Fix.Edits[0] || fixed != plan.fixed[len(plan.fixed)-1] {
						plan.fixed = append(plan.fixed, fixed)
					}
				}
			}
		}
	}
	return plan
}

// add takes all edits of a fix, or none. A fix that overlaps an earlier one is
// left for the next round, which will show whether it is still needed.
func (p *editPlan) add(fix *checks.Fix) bool {
	for i, edit := range fix.Edits {
		if p.file(edit.File).add(edit) {
			continue
		}
		for _, added := range fix.Edits[:i] {
			file := p.files[added.File]
			file.edits = slices.DeleteFunc(file.edits, func(other checks.Edit) bool { return other == added })
		}
		return false
	}
	return true
}

// file reads a file afresh. Settings, read-only files and those that a link
// leads to outside the project are never edited.
func (p *editPlan) file(name string) *editedFile {
	if p.files[name] == nil {
		p.files[name] = new(editedFile)
		r := p.run
		_, inside := project.Name(project.Resolve(r.Env.Root), r.Env.Root, project.Resolve(r.abs(name)))
		if info, err := r.stat(name); err == nil && inside && info.Mode()&0o200 != 0 && !r.rules.Settings(name) {
			if content, err := (&checks.Tree{Env: r.Env}).ReadFile(name); err == nil {
				p.files[name] = &editedFile{content: content, hash: checks.Hash(content)}
			}
		}
	}
	return p.files[name]
}

func (f *editedFile) add(edit checks.Edit) bool {
	if !edit.Fits(f.content, f.hash) || edit.Text == string(f.content[edit.Start:edit.End]) {
		return false
	}
	byStart := func(a, b checks.Edit) int { return cmp.Compare(a.Start, b.Start) }
	at, taken := slices.BinarySearchFunc(f.edits, edit, byStart)
	if taken || at > 0 && f.edits[at-1].End > edit.Start || at < len(f.edits) && edit.End > f.edits[at].Start {
		return false
	}
	f.edits = slices.Insert(f.edits, at, edit)
	return true
}

func (p *editPlan) write() error {
	maps.DeleteFunc(p.files, func(_ string, file *editedFile) bool { return len(file.edits) == 0 })
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		var content []byte
		file, from := p.files[name], 0
		for _, edit := range file.edits {
			content = append(append(content, file.content[from:edit.Start]...), edit.Text...)
			from = edit.End
		}
		if err := p.run.writeFile(name, append(content, file.content[from:]...)); err != nil {
			return err
		}
	}
	return nil
}

// include returns the request with the edited files as part of what it asks about.
func (p *editPlan) include(req Request) Request {
	if req.Change == nil {
		return req
	}
	change, before := *req.Change, req.Change.Before
	change.Files = slices.Clone(change.Files)
	earlier := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		if _, changed := p.run.changed[name]; !changed {
			change.Files = append(change.Files, checks.ChangedFile{Path: name, Kind: checks.Modified})
			earlier[name] = p.files[name].content
		}
		if req.Paths != nil {
			req.Paths = append(slices.Clip(req.Paths), name)
		}
	}
	change.Before = func(name string) ([]byte, error) {
		if content, found := earlier[name]; found {
			return content, nil
		}
		return before(name)
	}
	req.Change = &change
	return req
}

// writeFile replaces a project file in one step, and keeps its mode and any link to it.
func (r *run) writeFile(name string, content []byte) error {
	target := project.Resolve(r.abs(name))
	if _, inside := project.Name(project.Resolve(r.Env.Root), r.Env.Root, target); !inside {
		return fmt.Errorf("%s is a link that leads out of the project, so it was not written", name)
	}
	if err := userdir.Replace(target, content, 0o644, 0o755); err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	return nil
}
