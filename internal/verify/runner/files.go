package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/git"
)

// listSubjects returns the sorted names that the request is about. A renamed file
// is there under both of its names.
func (r *run) listSubjects(ctx context.Context) ([]string, error) {
	paths := r.Paths
	if paths == nil {
		paths = []string{"."}
	}
	var names []string
	for _, name := range paths {
		if info, err := r.stat(name); err != nil || !info.IsDir() {
			names = append(names, name)
			continue
		}
		below, err := r.filesBelow(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("list the project's files: %w", err)
		}
		names = append(names, below...)
	}
	for _, name := range names {
		if file := r.changed[name]; file.Kind == checks.Renamed {
			names = append(names, file.From)
		}
	}
	isLeftover := func(name string) bool { return has(r.Leftovers, name) && !r.rules.Names(name) }
	return sorted(slices.DeleteFunc(names, isLeftover)), nil
}

// askedForAll reports whether the request is about the whole project as it is.
func (r *run) askedForAll() bool {
	return r.Change == nil && (r.Paths == nil || slices.Contains(r.Paths, "."))
}

func (r *run) filesBelow(ctx context.Context, dir string) (names []string, err error) {
	if r.Change == nil {
		if names, err = r.projectFiles(ctx); err != nil {
			return nil, err
		}
	}
	for name := range r.changed {
		names = append(names, name)
	}
	if dir == "." {
		return names, nil
	}
	elsewhere := func(name string) bool { return !strings.HasPrefix(name+"/", dir+"/") }
	names = slices.DeleteFunc(slices.Clone(names), elsewhere)
	if len(names) == 0 && r.Change == nil {
		return walk(r.Env.Root, dir) // It was asked for by name, though it is ignored or a submodule.
	}
	return names, nil
}

// projectFiles lists what git tracks or does not ignore, and without git every file.
func (r *run) projectFiles(ctx context.Context) ([]string, error) {
	if r.project != nil {
		return r.project, nil
	}
	repo, err := git.Open(r.Env.Root)
	if err == nil {
		r.project, err = repo.Files(ctx)
	}
	if errors.Is(err, git.ErrNoRepository) || err == nil && len(r.project) == 0 {
		r.project, err = walk(r.Env.Root, ".")
	}
	if err != nil {
		return nil, err
	}
	unlisted, err := r.unlistedContent()
	r.project = append(r.project, unlisted...)
	return r.project, err
}

// unlistedContent returns the files of each content folder of which the project
// lists none, because it is a submodule, a link or ignored.
func (r *run) unlistedContent() (names []string, err error) {
	for _, dir := range r.rules.contentFolders() {
		listed := slices.ContainsFunc(r.project, func(name string) bool { return strings.HasPrefix(name, dir+"/") })
		if info, err := r.stat(dir); listed || dir == "." || err != nil || !info.IsDir() {
			continue
		}
		below, err := walk(r.Env.Root, dir)
		if err != nil {
			return nil, err
		}
		names = append(names, below...)
	}
	return names, nil
}

// walk lists the files below dir, but not those of tools that a repository would ignore.
func walk(root, dir string) (names []string, err error) {
	ofTools := []string{".git", ".hg", ".svn", ".terraform", ".venv", "node_modules"}
	tree := &checks.Tree{Env: checks.Env{Root: root}} // Unlike os.DirFS, it takes names that are not UTF-8.
	err = fs.WalkDir(tree.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			names = append(names, name)
		case name == dir:
		case name == ".gatepost/runs", slices.Contains(ofTools, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return names, err
}

func (r *run) abs(name string) string { return filepath.Join(r.Env.Root, filepath.FromSlash(name)) }

func (r *run) stat(name string) (fs.FileInfo, error) { return os.Stat(r.abs(name)) }

// exists reports whether there is a file to check. One that cannot be
// examined counts, so that the check says why and it is not taken as deleted.
func (r *run) exists(name string) bool {
	info, err := r.stat(name)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	return !info.IsDir()
}
