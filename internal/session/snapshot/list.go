package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
)

const (
	// maxWalked bounds the files that are found without git.
	maxWalked = 200_000
	// maxLoose bounds those of a folder that has neither git nor a gatepost.yaml.
	maxLoose = 5000
)

// candidate is a name that may be a file of the project.
type candidate struct {
	git.Entry
	repo   string
	traits Traits
}

// listing holds the candidates by name.
type listing map[string]candidate

// list finds the names of the project's files.
func (p *Project) list(ctx context.Context) (listing, error) {
	names := listing{}
	var err error
	if p.Repo() != nil {
		err = p.listRepo(ctx, names, "")
	} else if _, absent := os.Stat(p.Abs(project.ConfigFile)); absent == nil {
		err = p.walk(ctx, names, ".", 0, maxWalked)
	} else if home, _ := os.UserHomeDir(); project.Resolve(home) == p.Root ||
		p.walk(ctx, names, ".", 0, maxLoose) != nil {
		clear(names) // It is some folder, and no project.
	}
	for _, folder := range p.Folders {
		if err != nil {
			break
		}
		if target, inside := project.Name(p.Root, p.Root, project.Resolve(p.Abs(folder))); inside {
			folder = target // A link within the project shows its files under their real names.
		}
		err = p.walk(ctx, names, folder, Unlisted, maxWalked)
	}
	for _, name := range p.Named {
		names.add(name, Unlisted)
	}
	return names, err
}

func (p *Project) listRepo(ctx context.Context, names listing, dir string) error {
	var (
		repo        = p.repoAt(dir)
		group       sync.WaitGroup
		untracked   []string
		unlistedErr error
	)
	group.Go(func() { untracked, unlistedErr = repo.Untracked(ctx) })
	entries, err := repo.Index(ctx)
	group.Wait()
	if err = errors.Join(err, unlistedErr); err != nil {
		return err
	}
	for _, name := range untracked {
		names[path.Join(dir, name)] = candidate{repo: dir}
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name)
		if !entry.IsSubmodule() {
			names[name] = candidate{Entry: entry, repo: dir, traits: Tracked}
		} else if p.reads(name) && p.repoAt(name) != nil {
			err = errors.Join(err, p.listRepo(ctx, names, name))
		}
	}
	return err
}

// walk adds the files below a folder, or the one file, that are not listed yet.
func (p *Project) walk(ctx context.Context, names listing, top string, traits Traits, limit int) error {
	if info, err := os.Stat(p.Abs(top)); err == nil && !info.IsDir() {
		names.add(top, traits)
		return nil
	}
	limit += len(names)
	return fs.WalkDir(anyNameFS(p.Abs(top)), ".", func(below string, entry fs.DirEntry, err error) error {
		name := path.Join(top, below)
		switch {
		case err != nil:
			return nil //nolint:nilerr // No check can read what is missing or closed, either.
		case len(names) > limit:
			return errors.New("the project has more than the limit of 200,000 files that git does not list")
		case !entry.IsDir():
			names.add(name, traits)
		case below != "." && (isToolFolder(entry.Name()) || traits == 0 && strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		}
		return ctx.Err()
	})
}

func (l listing) add(name string, traits Traits) {
	if _, listed := l[name]; !listed && path.Base(name) != ".git" {
		l[name] = candidate{traits: traits}
	}
}

// Installed names the folders in which tools install a project's dependencies.
var Installed = []string{"node_modules", ".venv", ".terraform"}

func isToolFolder(name string) bool { return name == ".git" || slices.Contains(Installed, name) }

// anyNameFS is a folder on disk that, unlike [os.DirFS], opens names that are not UTF-8.
type anyNameFS string

func (dir anyNameFS) Open(name string) (fs.File, error) { return os.Open(path.Join(string(dir), name)) }
