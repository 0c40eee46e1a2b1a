package runner

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
)

// refuseSilencing puts back what comments took from a managed check, as no project can loosen one.
func (o *outcome) refuseSilencing() {
	for _, finding := range o.Silenced {
		const why = "managed settings ask for this check, so no comment silences it"
		finding.Help = strings.TrimPrefix(finding.Help+"; "+why, "; ")
		o.Findings = append(o.Findings, finding)
	}
	o.Silenced = nil
}

// managedTree returns the tree without the settings that the job's check would find by itself, such
// as .markdownlint.json. Those that the managed rule names stay. It returns nil if there are none.
func (r *run) managedTree(j *job, tree *checks.Tree) *checks.Tree {
	if !j.managed || j.Check.Settings == nil || j.Check.StartsProgram {
		return nil
	}
	found := j.Check.Settings(config.Use(j.Check).Options, r.rules.project)
	if len(found) == 0 {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(j.Check.Settings(j.Options, r.rules.project)), func(glob string) bool {
		return slices.Contains(found, glob)
	})
	env := tree.Env
	env.Settings = withoutFiles{tree, matchBelow(found), matchBelow(named)}
	return &checks.Tree{Env: env, Change: tree.Change, Overlay: tree.Overlay, Undone: tree.Undone}
}

// withoutFiles holds a tree's settings but for the hidden ones that are not named.
type withoutFiles struct {
	tree          *checks.Tree
	hidden, named config.Match
}

func (w withoutFiles) hides(name string) bool {
	return w.hidden.Matches(name) && !w.named.Matches(name)
}

func (w withoutFiles) Open(name string) (fs.File, error) {
	if w.hides(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return w.tree.SettingsFS().Open(name)
}

func (w withoutFiles) ReadFile(name string) ([]byte, error) {
	if w.hides(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return w.tree.ReadSetting(name)
}
