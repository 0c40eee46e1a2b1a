package checks

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// FS returns the tree as a file system, with its overlay. It follows links and
// implements [fs.StatFS], [fs.ReadDirFS] and [fs.ReadFileFS]. Open reads from the
// disk as it is asked to, so it also serves files past [MaxFileBytes].
func (t *Tree) FS() fs.FS { return treeFS{t} }

type treeFS struct{ tree *Tree }

type (
	statKey     string
	dirKey      string
	childrenKey struct{}
)

// checkName is [fs.ValidPath], but for names that are not UTF-8.
func checkName(op, name string) error {
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	return nil
}

func notExist(op, name string) error { return &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist} }

// children returns what the overlay says something about, directly in a folder.
func (f treeFS) children(dir string) map[string]bool {
	byDir, _ := Shared(f.tree, childrenKey{}, func() (map[string]map[string]bool, error) {
		byDir := map[string]map[string]bool{}
		for name := range f.tree.Overlay {
			for ; name != path.Dir(name); name = path.Dir(name) {
				if byDir[path.Dir(name)] == nil {
					byDir[path.Dir(name)] = map[string]bool{}
				}
				byDir[path.Dir(name)][path.Base(name)] = true
			}
		}
		return byDir, nil
	})
	return byDir[dir]
}

func (f treeFS) ReadFile(name string) ([]byte, error) {
	if err := checkName("open", name); err != nil {
		return nil, err
	}
	content, err := f.tree.ReadFile(name)
	return bytes.Clone(content), err
}

func (f treeFS) Stat(name string) (fs.FileInfo, error) {
	if err := checkName("stat", name); err != nil {
		return nil, err
	}
	return Shared(f.tree, statKey(name), func() (fs.FileInfo, error) {
		content, replaced := f.tree.Overlay[name]
		if content != nil {
			return info{name: path.Base(name), size: len(content), mode: 0o644}, nil
		}
		if f.children(name) != nil {
			// As in git, a folder goes when its last file does.
			if entries, _ := f.ReadDir(name); len(entries) > 0 || name == "." {
				return info{name: path.Base(name), mode: fs.ModeDir | 0o755}, nil
			}
			replaced = true
		}
		if replaced {
			return nil, notExist("stat", name)
		}
		return os.Stat(f.tree.Abs(name))
	})
}

func (f treeFS) ReadDir(dir string) ([]fs.DirEntry, error) {
	if err := checkName("readdir", dir); err != nil {
		return nil, err
	}
	entries, err := Shared(f.tree, dirKey(dir), func() ([]fs.DirEntry, error) {
		entries, err := os.ReadDir(f.tree.Abs(dir))
		replaced := f.children(dir)
		if replaced == nil {
			return entries, err
		}
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return replaced[entry.Name()] })
		for name := range maps.Keys(replaced) {
			if info, err := f.Stat(path.Join(dir, name)); err == nil {
				entries = append(entries, fs.FileInfoToDirEntry(info))
			}
		}
		if len(entries) == 0 && dir != "." {
			return nil, notExist("readdir", dir)
		}
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		return entries, nil
	})
	return slices.Clone(entries), err
}

func (f treeFS) Open(name string) (fs.File, error) {
	info, err := f.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		entries, err := f.ReadDir(name)
		return &openDir{info: info, entries: entries}, err
	case f.tree.Overlay[name] != nil:
		return openFile{bytes.NewReader(f.tree.Overlay[name]), info}, nil
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("not a regular file")}
	}
	return os.Open(f.tree.Abs(name))
}

// info describes a file or folder of the overlay.
type info struct {
	name string
	size int
	mode fs.FileMode
}

func (i info) Name() string      { return i.name }
func (i info) Size() int64       { return int64(i.size) }
func (i info) Mode() fs.FileMode { return i.mode }
func (info) ModTime() time.Time  { return time.Time{} }
func (i info) IsDir() bool       { return i.mode.IsDir() }
func (info) Sys() any            { return nil }

type openFile struct {
	*bytes.Reader
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (openFile) Close() error                 { return nil }

type openDir struct {
	info    fs.FileInfo
	entries []fs.DirEntry
}

func (d *openDir) Stat() (fs.FileInfo, error) { return d.info, nil }
func (*openDir) Close() error                 { return nil }

func (d *openDir) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.info.Name(), Err: errors.New("is a folder")}
}

func (d *openDir) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.entries) {
		n = len(d.entries)
	}
	next := d.entries[:n:n]
	d.entries = d.entries[n:]
	return next, nil
}
