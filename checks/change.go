package checks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
)

// Change is the difference between a baseline and the files on disk. The
// baseline is the tree on disk with these changes undone.
type Change struct {
	Files []ChangedFile
	// Outside holds the changed files of the rest of the repository, which a site
	// may mount or a page link to. Their names start with "../".
	Outside []ChangedFile
	// Before returns the content that a file of the change had in the
	// baseline, under the name it had there. It may be empty for a large
	// file that was deleted.
	Before func(name string) ([]byte, error)
	// Base is the commit that the change starts from, if there is one. In a
	// hook the baseline also holds what was uncommitted when the run began.
	Base string
}

// ChangedFile is one file of a [Change].
type ChangedFile struct {
	// Path is relative to the project, with forward slashes.
	Path string
	Kind ChangeKind
	// From is the baseline's name of a Renamed file.
	From string
	// Unknown marks a file that the baseline had, but whose content there cannot be
	// had. The baseline lacks it, or has it empty if it was deleted, so a link to it
	// that is dead there may have been sound.
	Unknown bool
}

// OldPath returns the name that the file had in the baseline.
func (f ChangedFile) OldPath() string { return cmp.Or(f.From, f.Path) }

// ChangeKind says what happened to a file.
type ChangeKind string

// What can happen to a file.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
	Renamed  ChangeKind = "renamed"
)

type beforeKey struct{}

// Before returns the baseline: the tree with its change undone. All checks
// share it, and it is closed with t.
func (t *Tree) Before() (*Tree, error) {
	return Shared(t, beforeKey{}, func() (*Tree, error) {
		if t.Change == nil {
			return nil, errors.New("no change is being checked")
		}
		overlay, err := t.undo()
		if err != nil {
			return nil, err
		}
		before := &Tree{Env: t.Env, Overlay: overlay, Undone: t.Change}
		before.Unapproved = nil
		t.OnClose(before.Close)
		return before, nil
	})
}

// undo returns the overlay that turns the files on disk back into the baseline.
func (t *Tree) undo() (map[string][]byte, error) {
	overlay := map[string][]byte{}
	files := slices.Concat(t.Change.Files, t.Change.Outside)
	for _, file := range files {
		overlay[file.Path] = nil
	}
	for _, file := range files {
		if file.Kind == Added {
			continue
		}
		if info, err := os.Stat(t.Abs(file.Path)); err == nil && info.IsDir() && file.Kind == Modified {
			delete(overlay, file.Path) // A submodule cannot be turned back.
			continue
		}
		content, err := t.Change.Before(file.OldPath())
		if err != nil {
			return nil, fmt.Errorf("read the earlier %s: %w", file.OldPath(), err)
		}
		if content == nil {
			content = []byte{} // Nil would hide the file.
		}
		overlay[file.OldPath()] = content
	}
	return overlay, nil
}
