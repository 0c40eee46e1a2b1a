package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// maxLinks bounds the symbolic links followed for one name.
const maxLinks = 40

// FS returns the opened folder as it is in a commit. Contents are as stored,
// and are read on demand. Symbolic links are followed within the repository,
// and so are submodules that are checked out. Unlike in other file systems, a
// name may start with "../" to reach the rest of a monorepo.
//
// Only a file that the commit lacks gives [fs.ErrNotExist]; a commit or object
// that this clone lacks is another error. The empty commit has no files.
func (r *Repo) FS(commit string) fs.FS {
	root := &node{repo: r, name: ".", mode: fs.ModeDir, id: commit + "^{tree}", listed: commit == ""}
	return &commitFS{repo: r, root: root}
}

type commitFS struct {
	repo *Repo
	mu   sync.Mutex // Guards the nodes' children.
	root *node
}

// Open implements [fs.FS].
func (c *commitFS) Open(name string) (fs.File, error) {
	file, err := c.open(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file, nil
}

func (c *commitFS) open(name string) (*file, error) {
	if name != path.Clean(name) || path.IsAbs(name) {
		return nil, fs.ErrInvalid
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	found, err := c.find(path.Clean(c.repo.Prefix()+name), maxLinks)
	if err != nil {
		return nil, err
	}
	opened := &file{info: info{name: path.Base(name), mode: found.mode}}
	if !found.mode.IsDir() {
		content, err := found.content()
		opened.size, opened.Reader = int64(len(content)), *bytes.NewReader(content)
		return opened, err
	}
	err = found.list()
	opened.unread = found.children
	return opened, err
}

// find walks from the top of the repository to a clean path.
func (c *commitFS) find(name string, links int) (*node, error) {
	at := c.root
	if name == "." {
		return at, nil
	}
	parts := strings.Split(name, "/")
	if parts[0] == ".." || parts[0] == "" {
		return nil, errors.New("the path leads out of the repository")
	}
	for i, part := range parts {
		var err error
		if at, err = at.child(part); err != nil {
			return nil, err
		}
		if at.submodule && !at.listed {
			if at.repo, err = c.repo.submodule(path.Join(parts[:i+1]...)); err != nil {
				return nil, err
			}
		}
		if at.mode&fs.ModeSymlink == 0 {
			continue
		}
		target, err := at.content()
		if err != nil {
			return nil, err
		}
		if links == 0 {
			return nil, errors.New("too many levels of symbolic links")
		}
		from := parts[:i]
		if path.IsAbs(string(target)) {
			from = nil
		}
		return c.find(path.Join(slices.Concat(from, []string{string(target)}, parts[i+1:])...), links-1)
	}
	return at, nil
}

// submodule returns the repository that is checked out at a path from the top.
func (r *Repo) submodule(name string) (*Repo, error) {
	dir := filepath.Join(r.top, filepath.FromSlash(name))
	if !isTop(dir) {
		return nil, fmt.Errorf("the submodule %s is not checked out", name)
	}
	repo, _ := r.submodules.LoadOrStore(name, newRepo(dir, dir))
	return repo.(*Repo), nil //nolint:forcetypeassert // The map holds nothing else.
}
