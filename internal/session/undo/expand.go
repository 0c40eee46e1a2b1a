package undo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/base/git"
)

// The limits on what is kept for one call.
const (
	MaxFiles = 20_000
	MaxBytes = 256 << 20
)

// maxWrittenFiles is the size of folder from which, if a call writes somewhere in
// it, only the files that differ from git's are recorded.
const maxWrittenFiles = 500

var errTooMany = fmt.Errorf("it changes more than %d files or %d MiB", MaxFiles, MaxBytes>>20)

// Target is a path that a call may change.
type Target struct {
	// Path is absolute. With Wildcard it is a pattern, or a folder that stands for its entries.
	Path                string
	Wildcard, Recursive bool
	// Removes says that the call deletes or moves it, and does not just write there.
	Removes bool
	// Outside says that it lies outside the project, where a file that only its
	// owner may read counts as secret.
	Outside bool
	// NotInGit spares the question to git.
	NotInGit bool
	// Needed says that nothing but a copy could bring it back.
	Needed bool
}

// paths returns the files, folders and links that the target stands for.
func (t Target) paths(ctx context.Context, repo *git.Repo) (paths []string, err error) {
	matches := []string{filepath.FromSlash(t.Path)}
	if info, _ := os.Lstat(t.Path); t.Wildcard && (info == nil || info.IsDir() && !t.Recursive) {
		base, pattern := t.Path, "*"
		if info == nil {
			base, pattern = splitPattern(t.Path)
		}
		// A shell takes a malformed pattern as a name, and there is no such file.
		matches, _ = doublestar.Glob(os.DirFS(base), pattern, doublestar.WithNoFollow())
		for i, match := range matches {
			// A shell follows links on the way, and the records hold none.
			dir, _ := filepath.EvalSymlinks(filepath.Dir(filepath.Join(base, match)))
			matches[i] = filepath.Join(dir, filepath.Base(match))
		}
	}
	matches = slices.DeleteFunc(matches, inGitFolder)
	if !t.Recursive {
		return matches, nil
	}
	for _, match := range matches {
		limit := MaxFiles - len(paths)
		below, err := walk(ctx, match, min(limit, maxWrittenFiles))
		if errors.Is(err, errTooMany) {
			if !t.Removes && repo != nil && !t.Outside {
				below, err = uncommitted(ctx, repo, match)
			} else {
				below, err = walk(ctx, match, limit)
			}
		}
		if paths = append(paths, below...); err != nil {
			return paths, err
		}
	}
	return paths, nil
}

// splitPattern divides a pattern after its last folder that exists, whose name may
// hold brackets.
func splitPattern(pattern string) (base, rest string) {
	for base = filepath.Dir(pattern); base != filepath.Dir(base); base = filepath.Dir(base) {
		if _, err := os.Stat(base); err == nil {
			break
		}
	}
	return base, strings.TrimPrefix(filepath.ToSlash(pattern[len(base):]), "/")
}

// inGitFolder reports whether a path is among git's own files, which undo never touches.
func inGitFolder(path string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), ".git")
}

func walk(ctx context.Context, root string, limit int) (paths []string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // It is absent, or closed to the call as well.
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git":
		case len(paths) >= limit:
			return errTooMany
		default:
			paths = append(paths, path)
		}
		return ctx.Err()
	})
	return paths, err
}

// uncommitted returns the files below a folder that are changed, or new and not ignored.
func uncommitted(ctx context.Context, repo *git.Repo, dir string) ([]string, error) {
	output, err := repo.Run(ctx, "ls-files", "-z", "--full-name", "--modified", "--others", "--exclude-standard",
		"--", dir)
	paths := git.Fields(output)
	for i, name := range paths {
		paths[i] = filepath.Join(repo.Top(), name)
	}
	return paths, err
}
