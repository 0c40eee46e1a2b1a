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
	"github.com/gatepost/gatepost/internal/git"
	"github.com/gatepost/gatepost/internal/project"
)

// change is the difference between the base and the files on disk.
type change struct {
	base
	// root is the project's folder, and repo is opened there.
	root string
	repo *git.Repo
	// Change holds the project's files.
	*checks.Change
	// outside holds the rest of the repository's, by names that start with "../".
	outside []checks.ChangedFile
}

func loadChange(ctx context.Context, start *git.Repo, base base, req Request) (*change, error) {
	c := &change{base: base, root: findRoot(start, base.tip, req.Dir)}
	var err error
	if c.repo, err = open(c.root, req.Trigger); err != nil {
		return nil, err
	}
	if c.Change, err = c.repo.Since(ctx, base.fork); err != nil || c.repo.Prefix() == "" {
		return c, err
	}
	top, err := open(c.repo.Top(), req.Trigger)
	if err != nil {
		return nil, err
	}
	defer top.Close()
	all, err := top.Since(ctx, base.fork)
	if err != nil {
		return nil, err
	}
	for _, file := range unrenamed(all.Files) {
		if name := c.fromTop(file.Path); strings.HasPrefix(name, "../") {
			c.outside = append(c.outside, checks.ChangedFile{Path: name, Kind: file.Kind})
		}
	}
	return c, nil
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

// fromTop turns a name in the repository into a name in the project.
func (c *change) fromTop(name string) string {
	relative, _ := filepath.Rel(c.root, filepath.Join(c.repo.Top(), name))
	return filepath.ToSlash(relative)
}

// all returns every changed file of the repository, each rename as its two halves.
func (c *change) all() []checks.ChangedFile { return append(unrenamed(c.Files), c.outside...) }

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
	return slices.ContainsFunc(c.all(), func(file checks.ChangedFile) bool { return affects(file.Path, paths) })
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
