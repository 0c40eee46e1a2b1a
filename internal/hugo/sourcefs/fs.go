// Package sourcefs is the file system that the embedded Hugo reads a site
// from. It shows the disk with some files replaced, keeps every write out of
// the project, and can tell which of the files that Hugo used have changed.
package sourcefs

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"
)

// FS is an [afero.Fs] of absolute paths. It is safe for concurrent use, but
// Replace and Changes must not run during a build.
type FS struct {
	disk     afero.OsFs
	cacheDir string
	shadow   string
	overlay  *overlay
	journal  *journal
	// asked holds a [Use] for each path that Hugo has asked about.
	asked sync.Map
}

// Use says what Hugo did with a path.
type Use int

// The uses of a path.
const (
	// LookedFor is a path that was not opened. It may not exist.
	LookedFor Use = iota
	Read
	Listed
)

// Options configures an [FS].
type Options struct {
	// Replaced maps files to their content. Nil hides a file.
	Replaced map[string][]byte
	// CacheDir is read and written as it is.
	CacheDir string
	// Shadow receives processed images. All other writes are thrown away.
	Shadow string
	// Watch makes [FS.Changes] work, at some cost for each file used.
	Watch bool
}

// New returns a file system.
func New(options Options) *FS {
	f := &FS{cacheDir: options.CacheDir, shadow: options.Shadow, overlay: newOverlay(options.Replaced)}
	if options.Watch {
		f.journal = &journal{entries: map[string]*entry{}}
	}
	return f
}

// Used returns the paths with a use, sorted.
func (f *FS) Used(use Use) []string {
	var names []string
	for name, known := range f.asked.Range {
		if known == use {
			names = append(names, name.(string)) //nolint:forcetypeassert // Only names are stored.
		}
	}
	slices.Sort(names)
	return names
}

// Name implements [afero.Fs].
func (f *FS) Name() string { return "sourcefs" }

// UnwrapFilesystem tells Hugo that the files also exist for other programs.
func (f *FS) UnwrapFilesystem() afero.Fs { return &f.disk }

// Stat implements [afero.Fs].
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	if written, ok := f.written(name); ok {
		return os.Stat(written)
	}
	f.asked.LoadOrStore(name, LookedFor)
	f.note(name, false)
	return f.overlay.stat(name, os.Stat)
}

// LstatIfPossible implements [afero.Lstater].
func (f *FS) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	if written, ok := f.written(name); ok {
		return f.disk.LstatIfPossible(written)
	}
	f.asked.LoadOrStore(name, LookedFor)
	f.note(name, false)
	info, err := f.overlay.stat(name, os.Lstat)
	return info, true, err
}

// Open implements [afero.Fs].
func (f *FS) Open(name string) (afero.File, error) {
	if written, ok := f.written(name); ok {
		return f.disk.Open(written)
	}
	f.note(name, true)
	file, isDir, err := f.overlay.open(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.asked.LoadOrStore(name, LookedFor)
	case isDir:
		f.asked.Store(name, Listed)
	default:
		f.asked.Store(name, Read)
	}
	return file, err
}

// OpenFile implements [afero.Fs]. A file that is written starts empty, and
// appears only when it is closed, so that no build reads half a cache entry.
func (f *FS) OpenFile(name string, flag int, _ fs.FileMode) (afero.File, error) {
	if flag&(os.O_WRONLY|os.O_RDWR) == 0 {
		return f.Open(name)
	}
	if _, isImage := imageName(name); !isImage && !f.inCache(name) {
		return mem.NewFileHandle(mem.CreateFile(name)), nil
	}
	target := f.target(name)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".partial")
	if err != nil {
		return nil, err
	}
	return &pendingFile{file, target}, nil
}

type pendingFile struct {
	*os.File
	target string
}

func (p *pendingFile) Close() error {
	if err := p.File.Close(); err != nil {
		return err
	}
	return os.Rename(p.Name(), p.target)
}

// Create implements [afero.Fs].
func (f *FS) Create(name string) (afero.File, error) { return f.OpenFile(name, os.O_RDWR, 0) }

// Mkdir implements [afero.Fs].
func (f *FS) Mkdir(name string, mode fs.FileMode) error { return f.MkdirAll(name, mode) }

// MkdirAll implements [afero.Fs]. Outside the cache, folders come into being
// with the files in them.
func (f *FS) MkdirAll(name string, _ fs.FileMode) error {
	if !f.inCache(name) {
		return nil
	}
	return os.MkdirAll(name, 0o700)
}

// Remove implements [afero.Fs].
func (f *FS) Remove(name string) error { return os.Remove(f.target(name)) }

// RemoveAll implements [afero.Fs].
func (f *FS) RemoveAll(name string) error { return os.RemoveAll(f.target(name)) }

// Rename implements [afero.Fs].
func (f *FS) Rename(from, to string) error { return os.Rename(f.target(from), f.target(to)) }

// Chmod implements [afero.Fs], and does nothing.
func (f *FS) Chmod(string, fs.FileMode) error { return nil }

// Chown implements [afero.Fs], and does nothing.
func (f *FS) Chown(string, int, int) error { return nil }

// Chtimes implements [afero.Fs], and does nothing.
func (f *FS) Chtimes(string, time.Time, time.Time) error { return nil }

func (f *FS) inCache(name string) bool {
	return strings.HasPrefix(filepath.Clean(name)+separator, f.cacheDir+separator)
}

const separator = string(filepath.Separator)

// target returns where a write to name goes.
func (f *FS) target(name string) string {
	if f.inCache(name) {
		return name
	}
	image, _ := imageName(name)
	sum := sha256.Sum256([]byte(image))
	return filepath.Join(f.shadow, hex.EncodeToString(sum[:16]))
}

// imageName returns a processed image's name within Hugo's cache of them. The
// name has a hash of the source, so the file is never out of date.
func imageName(name string) (string, bool) {
	_, image, found := strings.Cut(name, separator+"_gen"+separator+"images"+separator)
	return image, found
}

// written returns the file that stands for name if it is in one of Hugo's caches.
func (f *FS) written(name string) (string, bool) {
	if f.inCache(name) {
		return name, true
	}
	if _, isImage := imageName(name); !isImage {
		return "", false
	}
	if _, err := os.Stat(f.target(name)); err == nil {
		return f.target(name), true
	}
	return name, true
}

// Replace adds to the replaced files.
func (f *FS) Replace(files map[string][]byte) {
	all := map[string][]byte{}
	maps.Copy(all, f.overlay.files)
	maps.Copy(all, files)
	f.overlay = newOverlay(all)
}
