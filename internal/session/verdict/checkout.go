package verdict

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// checkOutAndCheck runs the rules in a fresh checkout of the commits, so that
// nothing uncommitted can mend or break them.
func (t *tree) checkOutAndCheck(
	ctx context.Context, stage runner.Stage, c commits, before, disk snapshot.Snapshot,
) (runner.Result, error) {
	dir, release, err := t.checkoutDir()
	if err != nil {
		return runner.Result{}, err
	}
	defer release()
	if err := t.Repo().CheckOut(ctx, c.commit, dir); err != nil {
		return runner.Result{}, err
	}
	root := filepath.Join(dir, t.Repo().Prefix())
	if err := t.fill(ctx, root, c, disk); err != nil {
		return runner.Result{}, err
	}
	if !c.files[project.ConfigFile].Exists() {
		delete(before, project.ConfigFile)
	}
	request := t.request(stage, before, c.files, snapshot.Differing(before, c.files))
	request.Env.Root, request.Env.Warm, request.Env.Trusted = root, false, t.settings.ProgramsIn(root)
	request.Change.Base = c.base
	if stage == runner.Stop && t.Repo().DiffersOutside(ctx, c.base, c.commit) {
		clone, err := git.Open(root)
		if err != nil {
			return runner.Result{}, err
		}
		defer clone.Close()
		if err := addOutside(ctx, clone, request.Change); err != nil {
			return runner.Result{}, err
		}
	}
	result, err := run(ctx, request)
	t.requireKnownConfig(&result, before, c.files)
	return result, err
}

// addOutside adds to a change what it does to the rest of the repository, which the project may read.
func addOutside(ctx context.Context, clone *git.Repo, change *checks.Change) error {
	whole, err := clone.Since(ctx, change.Base)
	if err != nil {
		return err
	}
	inside := change.Before
	change.Before = func(name string) ([]byte, error) {
		if strings.HasPrefix(name, "../") {
			return whole.Before(name)
		}
		return inside(name)
	}
	change.Outside, err = clone.Outside(ctx, change.Base)
	return err
}

// checkoutDir returns an empty folder in the cache. It is the same one each time if
// that is free, so that a hook which was killed leaves nothing behind for long.
func (t *tree) checkoutDir() (dir string, release func(), err error) {
	cache, err := userdir.Cache()
	if err != nil {
		return "", nil, err
	}
	dir = filepath.Join(cache, "checkouts", shortHash(t.Root))
	unlock, err := store.TryLock(dir + ".lock")
	if errors.Is(err, store.ErrHeld) {
		unlock = func() {}
		dir, err = os.MkdirTemp(filepath.Dir(dir), "")
	}
	if err != nil {
		return "", nil, err
	}
	release = func() {
		_ = os.RemoveAll(dir) // The next checkout tries again.
		unlock()
	}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, userdir.DirMode)); err != nil {
		release()
		return "", nil, err
	}
	return project.Resolve(dir), release, nil
}

// fill adds to a checkout what the line has yet to commit, and lends it what a
// pipeline would install and the settings that the person keeps out of git.
func (t *tree) fill(ctx context.Context, root string, c commits, disk snapshot.Snapshot) error {
	committed, err := t.Commit(ctx, c.commit)
	if err == nil {
		err = os.MkdirAll(root, userdir.DirMode)
	}
	if err != nil {
		return err
	}
	checkout, err := os.OpenRoot(root) // It writes through no link that leads out.
	if err != nil {
		return err
	}
	defer checkout.Close()
	for _, name := range snapshot.Differing(committed, c.files) {
		if err := checkout.RemoveAll(name); err != nil {
			return err
		}
		if file := c.files[name]; file.Exists() {
			if err := t.place(checkout, name, file, snapshot.Same(file, disk[name])); err != nil {
				return err
			}
		}
	}
	ignored, err := t.Repo().Ignored(ctx)
	for _, name := range ignored {
		name = strings.TrimSuffix(name, "/")
		if isToolFile(name) || name == ".gatepost" || t.rules.Settings(name) {
			_ = checkout.MkdirAll(path.Dir(name), userdir.DirMode)
			_ = checkout.Symlink(t.Abs(name), name) // A check that needs it will say so.
		}
	}
	return err
}

// place writes one file into a checkout, from the disk or else from git.
func (t *tree) place(checkout *os.Root, name string, file snapshot.File, onDisk bool) error {
	if err := checkout.MkdirAll(path.Dir(name), userdir.DirMode); err != nil {
		return err
	}
	mode := fs.FileMode(userdir.FileMode)
	if info, err := os.Stat(t.Abs(name)); err == nil {
		mode |= info.Mode().Perm()
	}
	if !onDisk {
		content, err := t.Content(file)
		if err != nil {
			return err
		} else if file.Has(snapshot.Link) {
			return checkout.Symlink(string(content), name)
		}
		return checkout.WriteFile(name, content, mode)
	}
	if target, err := os.Readlink(t.Abs(name)); err == nil {
		return checkout.Symlink(target, name)
	}
	source, err := os.Open(t.Abs(name))
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := checkout.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
