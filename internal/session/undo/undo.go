// Package undo brings back what tool calls deleted or overwrote.
//
// Before a call, [Keep] records the files that it may change. Whether it
// did change one is judged later, from the next record of that file or from the
// disk, so nothing depends on being told that the call ended.
package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/kept"
)

// MaxAge is how long a call can be undone. git, too, keeps an object that nothing
// refers to for two weeks.
const MaxAge = 14 * 24 * time.Hour

// Journal holds the calls of one project: a folder for each day, and in it a file
// for each call. That file is written last, so a kill leaves no half record.
type Journal struct {
	root, dir string
	contents  kept.Store
}

// Open returns the journal of the project at root. It creates nothing.
func Open(root string) (*Journal, error) {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	dir, err := store.Path("undo", checksum.Short(root, 16))
	if err != nil {
		return nil, err
	}
	contents, err := kept.Open()
	return &Journal{root: root, dir: dir, contents: contents}, err
}

// Call is one tool call, or one use of undo, with the files as it found them.
type Call struct {
	ID    string    `json:"id"`
	Time  time.Time `json:"ts"`
	RunID string    `json:"run_id,omitempty"`
	// Subject says what the call did. It holds no credential and no content.
	Subject string `json:"subject"`
	Files   []File `json:"files"`
	// Undoes holds, for a use of undo, the call that each path was taken from.
	Undoes map[string]string `json:"undoes,omitzero"`
}

// File is the state of a file, folder or symbolic link.
type File struct {
	// Path is absolute, in the system's own spelling.
	Path string      `json:"path"`
	Mode fs.FileMode `json:"mode"`
	// Absent is recorded only by undo, before it brings a file back.
	Absent bool `json:"absent,omitempty"`
	// Link is where a symbolic link leads.
	Link     string    `json:"link,omitempty"`
	Size     int64     `json:"size,omitempty"`
	Modified time.Time `json:"modified,omitzero"`
	// Hash names the content. It is in git if Blob is set, and else among the kept contents.
	Hash string `json:"hash,omitempty"`
	Blob string `json:"blob,omitempty"`
	// NoCopy says why the content was not kept.
	NoCopy string `json:"no_copy,omitempty"`
}

// The reasons why no copy is kept by design.
const (
	secretFile = "it is secret"
	largeFile  = "it is too large"
)

// describe returns a file's state without reading it.
func describe(path string) (File, error) {
	info, err := os.Lstat(path)
	if err != nil {
		if errors.Is(err, fs.ErrPermission) {
			return File{Path: path}, err
		}
		return File{Path: path, Absent: true}, nil
	}
	file := File{Path: path, Mode: info.Mode()}
	switch {
	case file.Mode.IsRegular():
		file.Size, file.Modified = info.Size(), info.ModTime()
	case file.Mode&fs.ModeSymlink != 0:
		file.Link, err = os.Readlink(path)
	}
	return file, err
}

// same reports whether two states are alike. Without both hashes, it goes by the
// time of the last change.
func (f File) same(other File) bool {
	if f.Absent != other.Absent || f.Mode != other.Mode || f.Link != other.Link || f.Size != other.Size {
		return false
	}
	if f.Hash == "" || other.Hash == "" {
		return f.Modified.Equal(other.Modified)
	}
	return f.Hash == other.Hash
}

// save adds a call to the journal. The first call of a day removes the days that are too old.
func (j *Journal) save(call *Call) error {
	call.Time = time.Now().UTC()
	call.ID = fmt.Sprintf("%08x", rand.Uint32())
	if day := filepath.Dir(j.file(*call)); store.Modified(day).IsZero() {
		expire(filepath.Dir(j.dir), call.Time.Add(-MaxAge))
	}
	return store.Write(j.file(*call), call)
}

func (j *Journal) file(call Call) string {
	name := fmt.Sprintf("%d-%s.json", call.Time.UnixNano(), call.ID)
	return filepath.Join(j.dir, call.Time.Format(time.DateOnly), name)
}

// expire removes the old days of every project. What it cannot remove waits for the next day.
func expire(dir string, cutoff time.Time) {
	days, _ := fs.Glob(os.DirFS(dir), "*/*")
	for _, day := range days {
		if day = filepath.Join(dir, day); filepath.Base(day) < cutoff.Format(time.DateOnly) {
			_ = os.RemoveAll(day)
			_ = os.Remove(filepath.Dir(day))
		}
	}
}

// calls returns the journal, newest first.
func (j *Journal) calls() ([]Call, error) {
	names, err := fs.Glob(os.DirFS(j.dir), "*/*.json")
	if err != nil {
		return nil, err
	}
	var calls []Call
	for _, name := range slices.Backward(names) {
		call, err := store.Read[Call](filepath.Join(j.dir, name))
		if errors.Is(err, store.ErrNewer) || errors.Is(err, fs.ErrPermission) {
			return nil, err
		} else if err == nil { // A power cut can leave an empty file.
			calls = append(calls, call)
		}
	}
	return calls, nil
}

// Name returns a path as it is shown: from the project's root, if it lies there.
func (j *Journal) Name(path string) string {
	if path == j.root {
		return "."
	}
	if name, inside := strings.CutPrefix(path, j.root+string(filepath.Separator)); inside {
		return filepath.ToSlash(name)
	}
	return path
}
