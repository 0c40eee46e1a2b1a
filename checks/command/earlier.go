package command

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
)

// earlierCopy is the project as it was before a change, in a temporary folder.
// The changed files, the matched ones and the scripts are copies, and all else
// is a link to the project. It has no .git, so that a program cannot stage or
// commit the earlier content.
type earlierCopy struct {
	// tree is the baseline, but with the present settings, which judge both alike.
	tree *checks.Tree
	root string
	// copied holds the files that are copies, and folders the folders above them.
	copied, folders map[string]bool
}

// copyEarlier writes the baseline of a pass below temp, and returns its root.
func copyEarlier(pass *checks.Pass, options *Options, temp string) (string, error) {
	c := &earlierCopy{
		tree:   &checks.Tree{Env: pass.Env, Overlay: maps.Clone(pass.Overlay)},
		copied: map[string]bool{}, folders: map[string]bool{},
	}
	for _, glob := range options.settings(pass.Tree) {
		maps.DeleteFunc(c.tree.Overlay, func(name string, _ []byte) bool {
			return doublestar.MatchUnvalidated(path.Join(glob, "**"), name)
		})
	}
	// A script finds the project from its own place, and a link would lead it to the present files.
	scripts := options.namedFiles(pass.Root)
	for _, name := range scripts {
		if content, _ := c.tree.ReadFile(name); bytes.Contains(content, []byte(pass.Root)) {
			return "", fmt.Errorf("%s names the project by its full path; use $GATEPOST_ROOT", name)
		}
	}
	changed := slices.Collect(maps.Keys(c.tree.Overlay))
	for _, name := range slices.Concat(changed, pass.Files, scripts, []string{options.dir()}) {
		for c.copied[name] = true; name != path.Dir(name); name = path.Dir(name) {
			c.folders[path.Dir(name)] = true
		}
	}
	var err error
	if c.root, err = linkSurroundings(pass.Root, project.Resolve(temp)); err != nil {
		return "", err
	}
	return c.root, c.writeFolder(".")
}

// linkSurroundings makes the folders from the repository's top down to the
// project, where programs look for their configuration and packages.
func linkSurroundings(root, temp string) (string, error) {
	top, found := fspath.Nearest(root, ".git")
	if !found {
		top = root
	}
	inCopy := func(name string) string { return filepath.Join(temp, name[len(filepath.Dir(top)):]) }
	if err := os.MkdirAll(inCopy(root), 0o700); err != nil {
		return "", err
	}
	for dir := root; dir != top; dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(filepath.Dir(dir))
		for _, entry := range entries {
			name := filepath.Join(filepath.Dir(dir), entry.Name())
			if err == nil && name != dir && entry.Name() != ".git" {
				err = os.Symlink(name, inCopy(name))
			}
		}
		if err != nil {
			return "", err
		}
	}
	return inCopy(root), nil
}

func (c *earlierCopy) writeFolder(dir string) error {
	entries, err := fs.ReadDir(c.tree.FS(), dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := c.write(path.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (c *earlierCopy) write(name string) error {
	target := filepath.Join(c.root, filepath.FromSlash(name))
	if path.Base(name) == ".git" {
		return nil
	} else if !c.copied[name] && !c.folders[name] {
		return os.Symlink(c.tree.Abs(name), target)
	}
	info, err := fs.Stat(c.tree.FS(), name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		if err := os.Mkdir(target, 0o700); err != nil {
			return err
		}
		return c.writeFolder(name)
	case c.isUnchangedLink(name):
		return os.Symlink(c.tree.Abs(name), target)
	}
	content, err := c.tree.ReadFile(name)
	if err != nil {
		return err
	}
	mode := os.FileMode(0o600)
	if present, err := os.Stat(c.tree.Abs(name)); err == nil {
		mode |= present.Mode().Perm()
	}
	return os.WriteFile(target, content, mode)
}

// isUnchangedLink reports whether a file is a link that stays one. A program behind
// a link may work only from where it really is.
func (c *earlierCopy) isUnchangedLink(name string) bool {
	link, err := os.Lstat(c.tree.Abs(name))
	return err == nil && link.Mode()&fs.ModeSymlink != 0 && c.tree.Overlay[name] == nil
}
