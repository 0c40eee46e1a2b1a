package git

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// The modes that git stores, beside those of plain files.
const (
	modeTree      = "40000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// node is an entry of a commit's tree. It implements [fs.DirEntry].
type node struct {
	repo      *Repo
	name, id  string
	mode      fs.FileMode
	submodule bool
	listed    bool
	children  []*node // Sorted by name.
}

func (n *node) Name() string      { return n.name }
func (n *node) IsDir() bool       { return n.mode.IsDir() }
func (n *node) Type() fs.FileMode { return n.mode.Type() }

func (n *node) Info() (fs.FileInfo, error) {
	if n.IsDir() {
		return info{name: n.name, mode: n.mode}, nil
	}
	content, err := n.content()
	return info{name: n.name, mode: n.mode, size: int64(len(content))}, err
}

func (n *node) content() ([]byte, error) {
	_, content, err := n.repo.objects.read(n.id)
	return content, err
}

func (n *node) child(name string) (*node, error) {
	if err := n.list(); err != nil {
		return nil, err
	}
	i, found := slices.BinarySearchFunc(n.children, name, func(child *node, name string) int {
		return strings.Compare(child.name, name)
	})
	if !found {
		return nil, fs.ErrNotExist
	}
	return n.children[i], nil
}

// list reads a folder's children. Each is stored as "mode name\0" and a binary id.
func (n *node) list() error {
	if n.listed || !n.IsDir() {
		return nil
	}
	id, tree, err := n.repo.objects.read(n.id)
	if err != nil {
		return err
	}
	idBytes := hex.DecodedLen(len(id))
	var children []*node
	for len(tree) > 0 {
		header, rest, _ := bytes.Cut(tree, []byte{0})
		if len(rest) < idBytes {
			return fmt.Errorf("git tree %s is damaged", id)
		}
		mode, name, _ := strings.Cut(string(header), " ")
		child := &node{repo: n.repo, name: name, id: hex.EncodeToString(rest[:idBytes])}
		switch strings.TrimLeft(mode, "0") {
		case modeTree:
			child.mode = fs.ModeDir
		case modeLink:
			child.mode = fs.ModeSymlink
		case modeSubmodule:
			child.mode, child.submodule, child.id = fs.ModeDir, true, child.id+"^{tree}"
		}
		children, tree = append(children, child), rest[idBytes:]
	}
	slices.SortFunc(children, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	n.children, n.listed = children, true
	return nil
}

// info implements [fs.FileInfo].
type info struct {
	name string
	mode fs.FileMode
	size int64
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) Mode() fs.FileMode  { return i.mode | 0o555 }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.mode.IsDir() }
func (i info) Sys() any           { return nil }

// file is an open file or folder. It implements [fs.ReadDirFile].
type file struct {
	info
	bytes.Reader
	unread []*node
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { return nil }

func (f *file) Read(into []byte) (int, error) {
	if f.IsDir() {
		return 0, fmt.Errorf("%s is a folder", f.name)
	}
	return f.Reader.Read(into)
}

func (f *file) ReadDir(limit int) ([]fs.DirEntry, error) {
	switch {
	case !f.IsDir():
		return nil, fmt.Errorf("%s is not a folder", f.name)
	case limit > 0 && len(f.unread) == 0:
		return nil, io.EOF
	case limit <= 0 || limit > len(f.unread):
		limit = len(f.unread)
	}
	entries := make([]fs.DirEntry, limit)
	for i := range entries {
		entries[i] = f.unread[i]
	}
	f.unread = f.unread[limit:]
	return entries, nil
}
