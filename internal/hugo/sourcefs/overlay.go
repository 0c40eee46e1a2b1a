package sourcefs

import (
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

func (o *overlay) open(name string) (afero.File, error) {
	name = filepath.Clean(name)
	if _, replaced := o.files[name]; replaced {
		return o.memory.Open(name)
	}
	file, err := afero.OsFs{}.Open(name)
	if !o.dirs[name] {
		return file, err
	}
	if err != nil {
		if file, err = o.memory.Open(name); err != nil {
			return nil, err
		}
	}
	return &mergedDir{File: file, entries: o.list(name)}, nil
}

// list returns a folder's entries, sorted. An unreadable folder has none.
func (o *overlay) list(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir)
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
