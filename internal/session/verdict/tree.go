package verdict

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/session/record"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// tree is the project in one folder: the run's own, or its copy in a git worktree.
type tree struct {
	*snapshot.Project
	run      *Run
	settings *trust.Settings
	rules    runner.Rules
	// prefix leads from the run's project to this one. It is empty for the run's own.
	prefix string
	// made is when git made the worktree.
	made time.Time

	// plainBaseline is the last baseline before leftovers were moved back, if any were.
	plainBaseline snapshot.Snapshot

	loadedStart    *start
	loadedProgress *progress
}

func (r *Run) own() *tree { return r.treeAt(r.Settings.Root, r.Settings) }

func (r *Run) treeAt(root string, settings *trust.Settings) *tree {
	if t, open := r.trees[root]; open {
		return t
	}
	t := &tree{Project: snapshot.Open(snapshot.Scope{Root: root}), run: r, settings: settings}
	t.rules = runner.RulesOf(checks.Env{Root: root}, settings.Config)
	if root != r.Settings.Root {
		relative, _ := filepath.Rel(r.Settings.Root, root)
		t.prefix = filepath.ToSlash(relative)
	}
	if r.trees == nil {
		r.trees = map[string]*tree{}
	}
	r.trees[root] = t
	return t
}

// disk returns the tree's files as they are now.
func (t *tree) disk(ctx context.Context) (snapshot.Snapshot, error) {
	t.setScope()
	return t.Disk(ctx)
}

// setScope is put off until a snapshot is taken, as the rules read files to answer.
func (t *tree) setScope() {
	t.Folders, t.Named = append(t.rules.Folders(), project.ConfigFile), t.progress().Named
	t.Skip = []string{record.DefaultDir}
	if records, inside := project.Name(t.Root, t.Root, record.Dir(t.Root, t.settings.Config.Vault)); inside {
		t.Skip = append(t.Skip, records)
	}
}

// HasRules reports whether any rule applies in the run's project.
func (r *Run) HasRules() bool { return !r.own().rules.Empty() }

// idle reports whether there is nothing to judge: no rule applies, nor did one at the start.
func (t *tree) idle() bool { return t.rules.Empty() && t.storedStart() == nil }

// dir is the private folder of what the run knows about this tree.
func (t *tree) dir() string { return filepath.Join(t.run.Dir(), "trees", shortHash(t.Root)) }

func shortHash(text string) string { return checksum.Short(text, 32) }

// worktrees returns the project's copies in the repository's other working trees.
func (r *Run) worktrees() (trees []*tree) {
	repo, err := git.Open(r.Settings.Root)
	if err != nil {
		return nil
	}
	for _, worktree := range repo.Worktrees() {
		if worktree.Top != repo.Top() {
			t := r.treeAt(filepath.Join(worktree.Top, repo.Prefix()), r.Settings)
			t.made = store.Modified(worktree.Marker)
			trees = append(trees, t)
		}
	}
	return trees
}

// entered returns the run's project, the worktrees that it has worked in, and those
// that appeared during the run and that no run has worked in.
func (r *Run) entered() []*tree {
	others := slices.DeleteFunc(r.worktrees(), func(t *tree) bool {
		return !t.wasEntered() && (!t.madeDuringRun() || !store.Modified(t.usedFile()).Before(t.made))
	})
	return append([]*tree{r.own()}, others...)
}

func (t *tree) wasEntered() bool {
	_, err := os.Stat(t.dir())
	return err == nil || t.storedStart() != nil
}

func (t *tree) madeDuringRun() bool {
	started := t.run.State.Started
	return !started.IsZero() && !t.made.Before(started.Add(-clockSlack))
}

// clockSlack is how far the file system's clock may lag behind the process's.
const clockSlack = 20 * time.Millisecond

// usedFile is written by each run that works in the worktree.
func (t *tree) usedFile() string {
	file, _ := store.Path("worktrees", shortHash(t.Root))
	return file
}

// Enter adds to the run the worktrees that hold any of the absolute paths. Early
// says that the call which names them has yet to run, so that they can be taken as they are.
func (r *Run) Enter(ctx context.Context, paths []string, early bool) {
	worktrees := r.worktrees()
	for _, path := range paths {
		if len(worktrees) == 0 {
			return
		}
		t := holder(append(worktrees, r.own()), project.Resolve(path))
		if t == nil || t.prefix == "" || t.wasEntered() {
			continue
		}
		r.Problem("note the worktree", os.MkdirAll(t.dir(), userdir.DirMode))
		r.Problem("note the worktree", userdir.WriteFile(t.usedFile(), nil))
		if early && !t.madeDuringRun() {
			r.Problem("note the worktree's files", t.begin(ctx))
		}
	}
}

// holder returns the innermost tree that holds the path, if any.
func holder(trees []*tree, path string) (found *tree) {
	for _, t := range trees {
		inside := strings.HasPrefix(path+string(filepath.Separator), t.Root+string(filepath.Separator))
		if inside && (found == nil || len(t.Root) > len(found.Root)) {
			found = t
		}
	}
	return found
}

func (t *tree) nameOf(path string) string {
	name, _ := filepath.Rel(t.Root, path) // Both are absolute.
	return filepath.ToSlash(name)
}

// namesOf returns the names of those absolute paths that lie in this tree and in no worktree within it.
func (t *tree) namesOf(paths []string) (names []string) {
	all := append(t.run.worktrees(), t.run.own())
	for _, path := range paths {
		// The folder may be a link that leads into the tree, or out of it.
		resolved := filepath.Join(project.Resolve(filepath.Dir(path)), filepath.Base(path))
		if holder(all, resolved) == t {
			names = append(names, t.nameOf(resolved))
		}
		if resolved == path || holder(all, path) != t {
			continue
		}
		// Checks that read through the link know the file by that name.
		if name := t.nameOf(path); holder(all, resolved) == nil || snapshot.Below(name, t.rules.Folders()) {
			names = append(names, name)
		}
	}
	return names
}
