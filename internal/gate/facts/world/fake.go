package world

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"time"
)

// Fake is a world made up for a test. Its zero value has no files, no variables
// and no git, so that facts are the same on every machine.
type Fake struct {
	// Files stands for the root folder, such as an fstest.MapFS.
	Files fs.FS
	// Variables holds entries of the form NAME=value.
	Variables []string
	// Answers maps git's arguments, joined by spaces, to its output. Any other
	// git command fails.
	Answers map[string]string
}

func fakeName(file string) string {
	if name := strings.Trim(file, "/"); name != "" {
		return name
	}
	return "."
}

// Look implements [World].
func (f Fake) Look(file string) Entry {
	if f.Files == nil {
		return Entry{}
	}
	info, err := fs.Stat(f.Files, fakeName(file))
	if err != nil {
		return Entry{}
	}
	return Entry{Exists: true, Dir: info.IsDir(), Regular: !info.IsDir(), Size: info.Size(), Modified: info.ModTime()}
}

// Born implements [World]. A fake file was born when it was last modified.
func (f Fake) Born(file string) time.Time { return f.Look(file).Modified }

type fakeFile struct{ *strings.Reader }

func (fakeFile) Close() error { return nil }

// Open implements [World].
func (f Fake) Open(file string) (File, error) {
	if !f.Look(file).Regular {
		return nil, fs.ErrNotExist
	}
	content, err := fs.ReadFile(f.Files, fakeName(file))
	return fakeFile{strings.NewReader(string(content))}, err
}

// List implements [World].
func (f Fake) List(dir string, limit int) ([]fs.DirEntry, error) {
	if !f.Look(dir).Dir {
		return nil, fs.ErrNotExist
	}
	entries, err := fs.ReadDir(f.Files, fakeName(dir))
	if limit >= 0 {
		entries = entries[:min(limit, len(entries))]
	}
	return entries, err
}

// Environ implements [World].
func (f Fake) Environ() []string { return f.Variables }

// Git implements [World].
func (f Fake) Git(_ context.Context, _ string, args ...string) (string, error) {
	if output, ok := f.Answers[strings.Join(args, " ")]; ok {
		return output, nil
	}
	return "", errors.New("the fake git has no answer")
}
