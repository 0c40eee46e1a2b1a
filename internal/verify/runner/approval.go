package runner

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gatepost/gatepost/checks"
)

// unapproved gathers the check changes that had no effect. It is safe for concurrent use.
type unapproved struct {
	mu      sync.Mutex
	changes []CheckChange
}

func (u *unapproved) add(change CheckChange) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.changes = append(u.changes, change)
}

func (u *unapproved) list() []CheckChange {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Compact(slices.SortedFunc(slices.Values(u.changes), compareChanges))
}

// withholdUnapproved arranges that the checks see no comment and no setting of
// the change that a person has not approved.
func (r *run) withholdUnapproved() error {
	if r.Change == nil || r.Approved == nil && r.Env.Settings != nil {
		return nil
	}
	settings := &settingsFS{run: r, approved: r.Env.Settings, changed: map[string]checks.ChangedFile{}}
	undone := &checks.Change{Before: r.Change.Before}
	if r.Approved != nil {
		for _, file := range withoutRenames(r.Change.Files) {
			settings.changed[file.Path] = file
		}
		r.Env.Unapproved = map[string][]int{}
		for _, change := range r.checkChanges() {
			switch approved, isComment := r.Approved(change.Key), change.Line > 0; {
			case change.ofRecipe, change.IsLoss:
				if !approved {
					r.unapproved.add(change)
				}
			case approved && !isComment:
				settings.approved = nil // The caller's copy is out of date.
			case !approved && isComment:
				r.unapproved.add(change)
				for _, name := range []string{change.File, r.links.linked(change.File)} {
					if name != "" {
						r.Env.Unapproved[name] = append(r.Env.Unapproved[name], change.Line)
					}
				}
			case !approved:
				r.unapproved.add(change)
				undone.Files = append(undone.Files, settings.changed[change.File])
			}
		}
	}
	if settings.approved == nil {
		tree, err := (&checks.Tree{Env: checks.Env{Root: r.Env.Root}, Change: undone}).Before()
		if err != nil {
			return fmt.Errorf("read the checks' settings: %w", err)
		}
		settings.approved, settings.onDisk = r.inputs.watch(tree).FS(), true
	}
	r.Env.Settings = settings
	return nil
}

// settingsFS holds the checks' settings as they were last approved. The tree
// and its baseline share it, so both are judged alike.
type settingsFS struct {
	run      *run
	approved fs.FS
	// onDisk says that approved is the project's folder, so that names may lead out of it.
	onDisk  bool
	changed map[string]checks.ChangedFile
}

func (s *settingsFS) Open(name string) (fs.File, error) {
	if s.onDisk && !filepath.IsLocal(name) {
		s.run.inputs.add(checks.Outcome{Used: []string{name}})
		return os.Open(s.run.abs(name))
	}
	return s.approved.Open(name)
}

// ReadFile also guards a changed file that only another setting names, such as
// the one that a linter's configuration extends.
func (s *settingsFS) ReadFile(name string) ([]byte, error) {
	r := s.run
	file, changed := s.changed[name]
	switch {
	case !filepath.IsLocal(name):
		return fs.ReadFile(struct{ fs.FS }{s}, name)
	case !changed || r.rules.Settings(name):
		return fs.ReadFile(s.approved, name)
	}
	change := r.settingsChange(file)
	if r.Approved(change.Key) {
		return r.now.ReadFile(name)
	}
	r.unapproved.add(change)
	if file.Kind == checks.Added {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return r.Change.Before(name)
}

// changedProgramSettings returns the changed files that the job's program obeys.
// A program reads them from the disk, so it cannot be given the earlier ones.
func (r *run) changedProgramSettings(j *job) (names []string) {
	if r.Change == nil || !j.Check.StartsProgram || j.Check.Settings == nil {
		return nil
	}
	match := matchBelow(j.Check.Settings(j.Options, r.rules.project))
	for _, file := range withoutRenames(r.Change.Files) {
		if match.Matches(file.Path) {
			names = append(names, file.Path)
		}
	}
	return sorted(names)
}
