package ci

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
)

// change is the difference between the base and the files on disk.
type change struct {
	base
	// root is the project's folder, and repo is opened there.
	root string
	repo *git.Repo
	// Change holds the project's files.
	*checks.Change
	// gated holds what the gate is asked about: the changed files of the whole
	// repository, each rename as its two halves. Names outside the project start
	// with "../".
	gated []checks.ChangedFile
	// leftovers holds the untracked files of a job, which the gate is not asked about.
	leftovers []string
	// credentialLines holds the line of the first credential that a file gained.
	credentialLines map[string]int
}

func loadChange(ctx context.Context, start *git.Repo, base base, req Request) (c *change, err error) {
	c = &change{base: base, root: findRoot(start, base.tip, req.Dir), credentialLines: map[string]int{}}
	if c.repo, err = open(c.root, req.Trigger); err != nil {
		return nil, err
	}
	if c.Change, err = c.repo.Since(ctx, base.fork); err != nil {
		return nil, err
	}
	c.Outside, err = c.repo.Outside(ctx, base.fork)
	c.gated = append(unrenamed(c.Files), unrenamed(c.Outside)...)
	if err == nil {
		c.leftovers, err = leftovers(ctx, c.repo, req.Trigger)
	}
	c.gated = slices.DeleteFunc(c.gated, func(file checks.ChangedFile) bool {
		_, found := slices.BinarySearch(c.leftovers, file.Path)
		return found && file.Kind == checks.Added
	})
	return c, err
}

// leftovers returns what earlier steps of a job left behind, such as a cloud
// login's credentials. Nobody proposed those files.
func leftovers(ctx context.Context, repo *git.Repo, trigger Trigger) ([]string, error) {
	if trigger.Kind == Local {
		return nil, nil
	}
	names, err := repo.Untracked(ctx)
	slices.Sort(names)
	return names, err
}

// findRoot looks for the project as it is in the base. Otherwise a change could
// choose its rules by adding or removing a gatepost.yaml.
func findRoot(repo *git.Repo, commit, dir string) string {
	files := repo.FS(commit)
	for depth := range strings.Count(repo.Prefix(), "/") + 1 {
		up := strings.Repeat("../", depth)
		if _, err := fs.Stat(files, up+project.ConfigFile); !errors.Is(err, fs.ErrNotExist) {
			return filepath.Join(project.Resolve(dir), up)
		}
	}
	if root := project.Find(dir); strings.HasPrefix(root, repo.Top()) {
		return root
	}
	return repo.Top()
}

// unrenamed adds a deletion for the old name of each renamed file.
func unrenamed(files []checks.ChangedFile) (all []checks.ChangedFile) {
	for _, file := range files {
		if file.Kind == checks.Renamed {
			all = append(all, checks.ChangedFile{Path: file.From, Kind: checks.Deleted})
		}
		all = append(all, file)
	}
	return all
}

// touches reports whether the change affects any of the files or folders.
func (c *change) touches(paths []string) bool {
	return slices.ContainsFunc(c.gated, func(file checks.ChangedFile) bool { return affects(file.Path, paths) })
}

// affects also counts a link or a submodule above one of the paths.
func affects(name string, paths []string) bool {
	return slices.ContainsFunc(paths, func(other string) bool {
		return strings.HasPrefix(name+"/", other+"/") || strings.HasPrefix(other, name+"/")
	})
}

func (c *change) describe() string {
	where := ""
	if prefix := c.repo.Prefix(); prefix != "" {
		where = " in " + path.Clean(prefix)
	}
	switch len(c.Files) {
	case 0:
		return fmt.Sprintf("No file%s changed since %.12s.", where, c.fork)
	case 1:
		return fmt.Sprintf("1 file%s changed since %.12s.", where, c.fork)
	}
	return fmt.Sprintf("%d files%s changed since %.12s.", len(c.Files), where, c.fork)
}
