package worktree

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

// baseline is what a file was before the run first changed it.
type baseline struct {
	// name is what the file was called. It is empty if there was no file.
	name    string
	content []byte
}

func (t *Tracker) baselinePath(name string) string {
	return filepath.Join(t.Dir, "before", digest(name, nil))
}

func (t *Tracker) store(name string, before baseline) error {
	return userdir.WriteFile(t.baselinePath(name), slices.Concat([]byte(before.name+"\x00"), before.content))
}

func (t *Tracker) load(name string) (baseline, error) {
	stored, err := os.ReadFile(t.baselinePath(name))
	was, content, _ := bytes.Cut(stored, []byte{0})
	return baseline{name: string(was), content: content}, err
}

// Remember keeps a file's content, just before a tool edits it for the first
// time in the run.
func (t *Tracker) Remember(name string) error {
	if t.Changed(name) || !t.Covers(name) {
		return nil
	}
	content, exists, err := t.read(name)
	if err != nil {
		return err
	}
	if !exists {
		return t.store(name, baseline{})
	}
	return t.store(name, baseline{name: name, content: content})
}

// Change describes what the run did to the named files. A file that was edited
// without [Tracker.Remember] is compared with the last commit, and one that was
// added and removed again is left out.
func (t *Tracker) Change(names []string) (*checks.Change, error) {
	history := openHistory(t.Root)
	defer history.close()
	change, contents := new(checks.Change), map[string][]byte{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		before, err := t.load(name)
		if errors.Is(err, fs.ErrNotExist) {
			before = history.file("HEAD", name)
			err = t.store(name, before)
		}
		if err != nil {
			return nil, err
		}
		if before.name != "" {
			contents[before.name] = before.content
		}
		if file, changed := t.describe(name, before); changed {
			change.Files = append(change.Files, file)
		}
	}
	change.Files = withoutRenamed(change.Files)
	change.Before = func(name string) ([]byte, error) {
		if content, found := contents[name]; found {
			return content, nil
		}
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return change, nil
}

func (t *Tracker) describe(name string, before baseline) (checks.ChangedFile, bool) {
	switch exists := t.exists(name); {
	case !exists:
		return checks.ChangedFile{Path: name, Kind: checks.Deleted}, before.name == name
	case before.name == name:
		return checks.ChangedFile{Path: name, Kind: checks.Modified}, true
	case before.name == "" || t.exists(before.name):
		return checks.ChangedFile{Path: name, Kind: checks.Added}, true
	default:
		return checks.ChangedFile{Path: name, Kind: checks.Renamed, From: before.name}, true
	}
}

// withoutRenamed drops the deletions that are the old names of renamed files.
func withoutRenamed(files []checks.ChangedFile) []checks.ChangedFile {
	oldNames := map[string]bool{}
	for _, file := range files {
		oldNames[file.From] = true
	}
	return slices.DeleteFunc(files, func(file checks.ChangedFile) bool {
		return file.Kind == checks.Deleted && oldNames[file.Path]
	})
}
