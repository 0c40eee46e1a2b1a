package sourcefs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"
)

// overlay is the disk with some files replaced or hidden.
type overlay struct {
	files map[string][]byte
	// dirs holds every folder above a replaced or hidden file.
	dirs   map[string]bool
	memory afero.Fs
}

func newOverlay(files map[string][]byte) *overlay {
	o := &overlay{files: files, dirs: map[string]bool{}, memory: afero.NewMemMapFs()}
	for name, content := range files {
		for dir := filepath.Dir(name); !o.dirs[dir]; dir = filepath.Dir(dir) {
			o.dirs[dir] = true
		}
		if content != nil {
			_ = afero.WriteFile(o.memory, name, content, 0o644) // Memory does not fail.
		}
	}
	return o
}

// covers reports whether name may differ from what is on disk.
func (o *overlay) covers(name string) bool {
	_, replaced := o.files[name]
	return replaced || o.dirs[name]
}

func (o *overlay) stat(name string, onDisk func(string) (fs.FileInfo, error)) (fs.FileInfo, error) {
	name = filepath.Clean(name)
	if _, replaced := o.files[name]; replaced {
		return o.memory.Stat(name)
	}
	info, err := onDisk(name)
	if err != nil && o.dirs[name] {
		return o.memory.Stat(name)
	}
	return info, err
}

// ErrIrregular refuses a file such as a named pipe, which may never be read to its end.
var ErrIrregular = errors.New("it is not a regular file")

func (o *overlay) open(name string) (file afero.File, isDir bool, err error) {
	name = filepath.Clean(name)
	info, err := o.stat(name, os.Stat)
	_, replaced := o.files[name]
	switch {
	case err != nil:
		return nil, false, err
	case replaced:
		file, err = o.memory.Open(name)
		return file, false, err
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil, false, fmt.Errorf("%q: %w", name, ErrIrregular)
	}
	if file, err = (afero.OsFs{}).Open(name); !o.dirs[name] {
		return file, info.IsDir(), err
	}
	if err != nil {
		if file, err = o.memory.Open(name); err != nil {
			return nil, true, err
		}
	}
	return &mergedDir{File: file, entries: o.list(name)}, true, nil
}

// list returns a folder's entries, sorted. An unreadable folder has none.
func (o *overlay) list(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir + separator) // With the separator, a named pipe is not opened.
	if !o.dirs[dir] {
		return entries
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, replaced := o.files[filepath.Join(dir, entry.Name())]
		return replaced
	})
	added, _ := afero.ReadDir(o.memory, dir)
	for _, info := range added {
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
}

// mergedDir is an open folder that lists the overlay's entries, all at once.
type mergedDir struct {
	afero.File
	entries []fs.DirEntry
}

func (d *mergedDir) ReadDir(int) ([]fs.DirEntry, error) { return d.entries, nil }

func (d *mergedDir) Readdirnames(int) ([]string, error) { return namesOf(d.entries), nil }

func (d *mergedDir) Readdir(int) ([]fs.FileInfo, error) {
	var infos []fs.FileInfo
	for _, entry := range d.entries {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		infos = append(infos, info)
	}
	return infos, nil
}

func namesOf(entries []fs.DirEntry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
