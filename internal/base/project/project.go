// Package project finds the project that a folder belongs to and names files
// relative to it.
package project

import (
	"os"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/base/fspath"
)

// ConfigFile is the name of a project's configuration.
const ConfigFile = "gatepost.yaml"

// Find returns the root of the project that holds dir: the nearest folder
// upward with a gatepost.yaml, else the git root, else dir itself. The search
// never climbs into the home folder, so that a dotfiles repository does not make
// all of it one project. dir need not exist.
func Find(dir string) string {
	dir = Resolve(dir)
	home, _ := os.UserHomeDir()
	if home != "" {
		home = Resolve(home)
	}
	for _, marker := range []string{ConfigFile, ".git"} {
		for at := dir; at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
			if fspath.Exists(filepath.Join(at, marker)) {
				return at
			}
		}
	}
	return dir
}

// Resolve makes path absolute and follows symbolic links as far as it exists.
func Resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return ResolveFolders(path)
}

// ResolveFolders is [Resolve] for the folders in a path. A file that is itself a
// link keeps its own name.
func ResolveFolders(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Resolve(parent), filepath.Base(path))
}

// Name returns the slash-separated name of path within root, and whether it is
// inside root at all. A relative path is taken from dir. Links among the
// path's folders are followed; a file that is itself a link keeps its own name.
func Name(root, dir, path string) (string, bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if name, inside := fspath.Relative(root, ResolveFolders(path)); inside {
		return name, true
	}
	return fspath.Relative(root, Resolve(path))
}
