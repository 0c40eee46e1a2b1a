package undo

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/store"
)

// Outcome is what became of one change. Err says why it was not brought back.
type Outcome struct {
	Change
	Err error
}

// Restore brings the changes back, each in one step. It first keeps what it will
// replace, as a call of its own, whose id it returns if there was anything. It
// removes no other file.
func (j *Journal) Restore(ctx context.Context, changes []Change) (outcomes []Outcome, replacedID string, err error) {
	unlock, err := store.Await(ctx, j.dir+".lock")
	if err != nil {
		return nil, "", err
	}
	defer unlock()
	// A folder comes before what is in it.
	changes = slices.SortedFunc(slices.Values(changes), func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	k := j.newKeeper()
	for _, change := range changes {
		file, err := describe(change.Path)
		if linkAbove(change.Path) != "" {
			file = File{Path: change.Path, Absent: true} // What is there is another file.
		}
		k.entries = append(k.entries, &entry{file, Target{Outside: !within(change.Path, j.root)}})
		k.fail(k.entries[len(k.entries)-1], err)
	}
	k.copy(ctx)
	call := Call{Subject: "gatepost undo", Files: k.files(), Undoes: map[string]string{}}
	if err := j.save(&call); err != nil {
		return nil, "", fmt.Errorf("nothing was brought back, since what it would replace cannot be kept: %w", err)
	}
	for i, change := range changes {
		outcome := Outcome{change, k.restore(ctx, change.File, call.Files[i])}
		outcomes = append(outcomes, outcome)
		if outcome.Err == nil && !call.Files[i].Absent && !change.Mode.IsDir() {
			replacedID = call.ID
		}
		// A change that can never be brought back must not stand before the earlier ones for good.
		if outcome.Err == nil || change.NoCopy != "" || errors.Is(outcome.Err, errGone) {
			call.Undoes[change.Path] = change.CallID
		}
	}
	// A folder may be read-only, so its mode comes last.
	for i, outcome := range slices.Backward(outcomes) {
		if outcome.Mode.IsDir() && outcome.Err == nil {
			outcomes[i].Err = os.Chmod(outcome.Path, outcome.Mode)
		}
	}
	if k.repo != nil {
		_ = k.repo.Close()
	}
	return outcomes, replacedID, store.Write(j.file(call), call)
}

var errGone = errors.New("its copy is no longer kept")

func (k *keeper) restore(ctx context.Context, file, present File) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case file.NoCopy != "":
		return fmt.Errorf("no copy was kept: %s", file.NoCopy)
	case present.NoCopy != "":
		return fmt.Errorf("no copy can be kept of the file that is there now (%s); move that away first",
			present.NoCopy)
	}
	if link := linkAbove(file.Path); link != "" {
		return fmt.Errorf("%s is now a link; move that away first", k.Name(link))
	}
	if err := os.MkdirAll(filepath.Dir(file.Path), 0o777); err != nil {
		return err
	}
	if file.Mode.IsDir() {
		if present.Mode.IsDir() {
			return nil
		}
		_ = os.Remove(file.Path) // If that fails, so does the next step.
		return os.Mkdir(file.Path, 0o700)
	}
	temp := filepath.Join(filepath.Dir(file.Path), ".gatepost-"+rand.Text()[:8])
	defer os.Remove(temp)
	if err := k.create(temp, file); err != nil {
		return err
	}
	if present.Mode.IsDir() && os.Remove(file.Path) != nil {
		return errors.New("a folder with files is there now; move that away first")
	}
	return os.Rename(temp, file.Path)
}

// linkAbove returns a folder of the path that has become a link, if any has.
func linkAbove(path string) string {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return dir
		}
	}
	return ""
}

func (k *keeper) create(name string, file File) error {
	if file.Link != "" {
		return os.Symlink(file.Link, name)
	}
	content, err := k.contents.Get(file.Hash)
	if err != nil && file.Blob != "" && k.repo != nil {
		content, err = k.repo.Blob(file.Blob)
	}
	if err != nil || checksum.Of(content) != file.Hash {
		return errGone
	}
	if err := os.WriteFile(name, content, 0o600); err != nil {
		return err
	}
	return os.Chmod(name, file.Mode)
}
