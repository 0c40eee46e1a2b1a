// Package world is everything outside an event that its facts depend on: the
// disk, the environment and git, and through them repositories, kubeconfig,
// Docker's settings and environment files. It only reads.
//
// [World] is the one interface. [Machine] is the real one, and [Fake] stands in
// for it in tests. Paths are absolute and have forward slashes.
package world

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/djherbis/times"

	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/git"
)

// World answers the questions that an event's text cannot.
type World interface {
	// Look says what is at a path, without following a link there.
	Look(file string) Entry
	// Born returns when a file was created, or zero if that is not recorded.
	Born(file string) time.Time
	// Open opens a regular file.
	Open(file string) (File, error)
	// List returns at most limit entries of a folder, in no order. A negative
	// limit means all of them.
	List(dir string, limit int) ([]fs.DirEntry, error)
	// Environ returns the variables that the agent's commands inherit.
	Environ() []string
	// Git runs a git command that only reads, and returns its output.
	Git(ctx context.Context, dir string, args ...string) (string, error)
}

// File is an open file.
type File interface {
	io.ReaderAt
	io.Closer
}

// Entry is what is at one path.
type Entry struct {
	Exists, Dir, Regular bool
	// Target is set for a link.
	Target string
	Size   int64
	// Modified is when the content last changed, and Changed when anything did.
	Modified, Changed time.Time
}

// ErrTooLarge is the error for a file past the size that was asked for.
var ErrTooLarge = errors.New("file too large")

// Read returns the start of a regular file, or of the one that a link leads to.
// If there are more than limit bytes, the error is [ErrTooLarge].
func Read(w World, file string, limit int) (string, error) {
	opened, err := w.Open(file)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	data, err := io.ReadAll(io.NewSectionReader(opened, 0, int64(limit)+1))
	if len(data) > limit {
		return string(data[:limit]), ErrTooLarge
	}
	return string(data), err
}

// Machine is the machine that gatepost runs on.
type Machine struct{}

// Look implements [World].
func (Machine) Look(file string) Entry {
	info, err := os.Lstat(file)
	if err != nil {
		return Entry{}
	}
	found := Entry{Exists: true, Dir: info.IsDir(), Regular: info.Mode().IsRegular(),
		Size: info.Size(), Modified: info.ModTime(), Changed: filetime.Changed(info)}
	if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		found.Target, _ = os.Readlink(file)
	}
	return found
}

// Born implements [World].
func (Machine) Born(file string) time.Time {
	if all, err := times.Lstat(file); err == nil && all.HasBirthTime() {
		return all.BirthTime()
	}
	return time.Time{}
}

// Open implements [World]. It refuses a pipe or a device, which could block.
func (Machine) Open(file string) (File, error) {
	if info, err := os.Stat(file); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return os.Open(file)
}

// List implements [World].
func (Machine) List(dir string, limit int) ([]fs.DirEntry, error) {
	opened, err := os.Open(dir + "/") // The slash makes it fail on a pipe.
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	entries, err := opened.ReadDir(limit)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return entries, err
}

// Environ implements [World].
func (Machine) Environ() []string { return os.Environ() }

// Git implements [World].
func (Machine) Git(ctx context.Context, dir string, args ...string) (string, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return "", err
	}
	output, err := repo.Run(ctx, args...)
	return string(output), err
}
