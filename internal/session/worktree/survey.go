package worktree

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

// survey lists, at one moment, the covered files whose content git cannot give
// back: the uncommitted ones, or all of them where there is no repository.
type survey struct {
	Taken time.Time            `json:"taken"`
	Files map[string]fileState `json:"files"`
}

type fileState struct {
	// Copy names the stored content. It is empty for a deleted file.
	Copy    string    `json:"copy"`
	Size    int64     `json:"size"`
	Changed time.Time `json:"changed"`

	// familiar says that an earlier survey of the run saw this very content.
	familiar bool
	// merged says that git wrote the file for a merge that is not committed yet.
	merged bool
}

// Survey notes the files as they are now, so that what the person changed up to
// here is not taken for the agent's work.
func (t *Tracker) Survey(ctx context.Context) error {
	return t.resurvey(ctx, func(*history, survey, survey) error { return nil })
}

// Blind reports whether neither a survey nor git knows what the files hold now.
// It starts no process.
func (t *Tracker) Blind() bool {
	return openHistory(t.Root).repo == nil && store.Modified(t.surveyPath()).IsZero()
}

func (t *Tracker) surveyPath() string { return filepath.Join(t.Dir, "survey.json") }

// resurvey takes a new survey and shows it to compare beside the last one.
func (t *Tracker) resurvey(ctx context.Context, compare func(history *history, last, now survey) error) error {
	file := t.surveyPath()
	unlock, err := store.Await(ctx, file+".lock")
	if err != nil {
		return err
	}
	defer unlock()

	var last survey
	if stored, err := os.ReadFile(file); err == nil && json.Unmarshal(stored, &last) != nil {
		last = survey{} // Only scratch data: without it, more files count as the agent's.
	}
	history := openHistory(t.Root)
	defer history.close()
	now, err := t.take(ctx, history, last)
	if err != nil {
		return err
	}
	if err := compare(history, last, now); err != nil {
		return err
	}
	encoded, err := json.Marshal(now)
	if err != nil {
		return err
	}
	return userdir.WriteFile(file, encoded)
}

func (t *Tracker) take(ctx context.Context, history *history, last survey) (survey, error) {
	now := survey{Taken: time.Now(), Files: map[string]fileState{}}
	list := t.walk
	if history.repo != nil {
		list = history.uncommitted
	}
	names, err := list(ctx)
	if err != nil {
		return now, err
	}
	for name, merged := range names {
		if !t.Covers(name) {
			continue
		}
		state, err := t.observe(name, last.Files[name])
		if err != nil {
			return now, err
		}
		state.merged = merged
		now.Files[name] = state
	}
	return now, nil
}

// observe returns a file's state, and keeps a copy of content that is new.
func (t *Tracker) observe(name string, last fileState) (fileState, error) {
	info, err := os.Stat(t.abs(name))
	if err != nil || !info.Mode().IsRegular() {
		return fileState{}, nil //nolint:nilerr // What cannot be found is deleted.
	}
	state := fileState{Copy: last.Copy, Size: info.Size(), Changed: filetime.Changed(info), familiar: true}
	if last.Copy != "" && last.Size == state.Size && last.Changed.Equal(state.Changed) {
		return state, nil
	}
	content, _, err := t.read(name)
	if err != nil {
		return state, err
	}
	state.Copy = digest(name, content)
	if _, err := os.Stat(t.copyPath(state.Copy)); err == nil {
		return state, nil
	}
	state.familiar = false
	return state, userdir.WriteFile(t.copyPath(state.Copy), content)
}

func (t *Tracker) copyPath(id string) string { return filepath.Join(t.Dir, "copies", id) }

// maxWalked bounds the files of a project without git, which are all looked at
// after each shell command.
const maxWalked = 200_000

// walk lists the files of a project that has no repository, leaving out hidden
// folders and installed packages.
func (t *Tracker) walk(ctx context.Context) (map[string]bool, error) {
	names := map[string]bool{}
	err := fs.WalkDir(os.DirFS(t.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // The agent cannot have written into a folder that cannot be read.
		case len(names) >= maxWalked:
			return errors.New("the project has no git repository and more than 200,000 files")
		case !entry.IsDir():
			names[name] = false
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		}
		return ctx.Err()
	})
	return names, err
}
