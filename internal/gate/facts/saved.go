package facts

import (
	"slices"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// saving is a git command that, if it succeeds, leaves git with every change to a
// tracked file.
type saving struct {
	step shell.Step
	dir  string
	// paths counts the paths found up to its end.
	paths int
	// onlyStages is set for git add, and movesHead if HEAD may then be another
	// commit than the one that the repository was asked about.
	onlyStages, movesHead bool
}

// saves returns how a git command saves the work in the working tree, or nil.
func (c *call) saves() *saving {
	operands := c.args.Operands[1:]
	if c.Step == nil || c.isRemote() || c.args.Is("dry") || c.Env["GIT_DIR"]+c.Env["GIT_INDEX_FILE"] != "" ||
		c.args.Has("-p", "--patch", "--interactive", "--pathspec-from-file", "--git-dir", "--work-tree") {
		return nil
	}
	s := &saving{
		step: c.Step, dir: c.places.Resolve("/", c.Dir), paths: len(c.found.Paths),
		movesHead: c.earlier.tree || c.earlier.history,
	}
	switch staged := c.savedBefore(); c.args.Name {
	case "git.stash":
		isWhole := len(operands) == 0 || operands[0] == "save" || slices.Equal(operands, []string{"push"})
		if isWhole && !c.args.Has("-k", "--keep-index", "-S", "--staged") {
			return s
		}
	case "git.add":
		s.onlyStages = true
		isWhole := len(operands) == 0 && c.args.Has("-A", "--all", "-u", "--update") ||
			slices.Equal(operands, []string{"."}) && s.dir == c.places.Root
		if isWhole && !c.args.Has("-N", "--intent-to-add", "--refresh") {
			return s
		}
	case "git.commit":
		s.movesHead = true
		if len(operands) == 0 && !c.args.Has("-o", "--only") && (c.args.Has("-a", "--all") || staged != nil) {
			return s
		}
	}
	return nil
}

// savedBefore returns the saving that must have succeeded for the command to run,
// if nothing has changed a file since.
func (c *call) savedBefore() *saving {
	s := c.earlier.saved
	if s == nil || !slices.Contains(c.After, s.step) || s.dir != c.places.Resolve("/", c.Dir) ||
		slices.ContainsFunc(c.found.Paths[s.paths:c.earlier.paths], func(p Path) bool {
			return p.Access.Changes() && p.Zone.InWorkspace() && p.Command != c.index
		}) {
		return nil
	}
	return s
}

// isSaved reports whether the line has just stashed or committed all that a
// command overwrites in tracked files. Once HEAD has moved, what another revision
// holds is not known, so only files that are tracked by name count then.
func (d *discard) isSaved(specs []string, revision string) bool {
	s := d.savedBefore()
	if s == nil || s.onlyStages {
		return false
	}
	return !s.movesHead || revision == "" || revision == "HEAD" || !slices.ContainsFunc(specs, func(spec string) bool {
		entries := d.selected([]string{spec})
		return len(entries) != 1 || entries[0].Name != d.pathspec(spec) || spec[0] == ':'
	})
}
