package facts

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/gate/facts/generated"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// reached is what is known of a path beyond its facts.
type reached struct {
	reach
	// file is the resolved path, with all its wildcards and unknown parts.
	file    string
	earlier effects
	// settled is set once its state has been found.
	settled bool
}

// repository returns the git working tree that holds a folder, or nil.
func (f *finder) repository(dir string) *world.Repository {
	if !f.asksState || !shell.Known(dir) {
		return nil
	}
	repo, seen := f.repositories[dir]
	if !seen {
		if repo = world.OpenRepository(f.world, dir); repo == nil && strings.Count(dir, "/") > 1 {
			repo = f.repository(path.Dir(dir))
		}
		f.repositories[dir] = repo
	}
	return repo
}

// nameIn returns a file's path from the top of its working tree.
func nameIn(repo *world.Repository, file string) string {
	return strings.TrimPrefix(strings.TrimPrefix(file, repo.Top), "/")
}

// isCommitted reports whether git has a file as it is on disk. It is false where
// that is not known.
func (f *finder) isCommitted(file string) bool {
	repo := f.repository(path.Dir(file))
	if repo == nil {
		return false
	}
	tracked, _ := repo.Tracked(nameIn(repo, file))
	return len(tracked) == 1 && repo.Compare(f.ctx, tracked)[0] == world.Unchanged
}

// isProjectsOwn reports whether git has a script of the project as it will run.
func (f *finder) isProjectsOwn(script string) bool {
	_, rewritten := f.written[script]
	zone, _ := f.places.Locate(script)
	return !rewritten && zone.InWorkspace() && f.isCommitted(script)
}

// findState finds what a changed path holds, and what could bring it back.
func (f *finder) findState(index int) State {
	p, at := &f.found.Paths[index], &f.reaches[index]
	if !p.Access.Changes() || at.settled {
		return p.State
	}
	at.settled = true
	sign, _ := generated.Of(p.Name)
	p.State.Rebuildable = sign >= generated.Usual
	if script, _, _ := strings.Cut(p.Script, "#"); script != "" && p.Zone == place.Unknown {
		p.ScriptInGit = f.isProjectsOwn(f.places.Resolve(f.places.Root, script))
	}
	if !f.asksState || p.Unknown || !f.hasState(p) {
		return p.State
	}
	if !p.Wildcard && p.Access == Write && f.world.Look(at.file).Dir && at.copyOf == "" {
		p.State.Exists = true // Which of its files would change is not known.
		return p.State
	}
	v := f.takeInventory(p, at, sign)
	state := State{
		Known: v.complete && f.stillHolds(v, p, at), Exists: v.exists, Rebuildable: p.State.Rebuildable,
		InGit: v.files > 0 && v.inGit == v.files, MadeByRun: v.files > 0 && v.own == v.files, Unsaved: []string{},
	}
	if state.Known || v.files > 0 {
		state.Rebuildable = v.files > 0 && v.output == v.files ||
			!state.Known && state.Rebuildable && len(v.unsaved) == 0
	}
	for _, file := range v.unsaved {
		state.Unsaved = append(state.Unsaved, frame{finder: f}.scriptName(file))
		if p.Access == Write && !p.KeepsContent && state.NoCopy == "" && !f.wasMovedAway(file, at) {
			state.NoCopy = f.whyNoCopy(file, at.edits)
		}
	}
	p.State = state
	return state
}

// hasState reports whether a path lies where state is asked about: in the
// workspace, or in another repository, which it then names.
func (f *finder) hasState(p *Path) bool {
	switch p.Zone {
	case place.Home, place.Other:
		dir := p.Path
		if !f.places.IsDir(dir) {
			dir = path.Dir(dir)
		}
		// Hidden folders of the home folder hold settings, also when git keeps them.
		if repo := f.repository(dir); repo != nil && !f.places.Holds(repo.Top, f.places.Home) &&
			!strings.HasPrefix(repo.Top, f.places.Home+"/.") && p.Access != Delete {
			p.Repository = repo.Top
			if path.Base(repo.Common) == ".git" && !f.places.Holds(path.Dir(repo.Common), f.places.Home) {
				p.Repository = path.Dir(repo.Common) // Its worktrees go by the same name.
			}
		}
		return p.Repository != ""
	default:
		return p.Zone.InWorkspace() && f.places.Exists(f.places.Root)
	}
}

// stillHolds reports whether an inventory will be true when its command runs.
// What an unknown program adds to a folder is the run's own, but what it changes
// in a tracked file is work.
func (f *finder) stillHolds(v *inventory, p *Path, at *reached) bool {
	if at.earlier.tree || at.earlier.files && v.inGit > 0 {
		return false
	}
	return !slices.ContainsFunc(f.changedEarlier(at.earlier, p.Path, p.Command), func(i int) bool {
		other := f.reaches[i]
		isSame := other.file == at.file && f.found.Paths[i].Access == p.Access
		return !isSame && f.found.Paths[i].Access == Write && (v.inGit > 0 || other.movedIn)
	})
}

// wasMovedAway reports whether the line has moved a file before it reaches it.
func (f *finder) wasMovedAway(file string, at *reached) bool {
	return slices.ContainsFunc(f.found.Paths[:at.earlier.paths], func(p Path) bool {
		return p.Access == Move && p.Path == file && p.Command != at.command
	})
}

// whyNoCopy says why no copy can be kept of a file, or is "". An edit leaves most
// of a file as it was, so a credential in an ordinary file does not count then.
func (f *finder) whyNoCopy(file string, edited bool) string {
	switch entry := f.world.Look(file); {
	case !entry.Regular || entry.Size == 0:
		return ""
	case secret.IsFile(file):
		return "secret"
	case entry.Size > store.MaxKeptBytes:
		return "size"
	case edited:
		return ""
	}
	content, err := world.Read(f.world, file, store.MaxKeptBytes)
	if errors.Is(err, world.ErrTooLarge) {
		return "size"
	} else if len(secret.Find(content)) > 0 {
		return "secret"
	}
	return ""
}
