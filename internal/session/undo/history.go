package undo

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/checksum"
)

// Change is a file that a call deleted or overwrote, as it was before the call.
type Change struct {
	File
	// CallID names the call.
	CallID  string
	Deleted bool
}

// Step is a call with the changes that have not been undone.
type Step struct {
	Call
	Changes []Change
}

// IsUndo reports whether the step was a use of undo.
func (s Step) IsUndo() bool { return s.Undoes != nil }

// History returns the steps that changed any of the paths, newest first. A folder
// stands for all that is in it, and no path for every file.
func (j *Journal) History(paths []string) ([]Step, error) {
	calls, err := j.calls()
	if err != nil {
		return nil, err
	}
	var steps []Step
	after, undone := map[string]File{}, map[[2]string]bool{}
	for _, call := range calls {
		step := Step{Call: call}
		for _, file := range call.Files {
			holdsFile := func(path string) bool { return within(file.Path, path) }
			if len(paths) > 0 && !slices.ContainsFunc(paths, holdsFile) {
				continue
			}
			next, recorded := after[file.Path]
			if !recorded {
				next = onDisk(file)
			}
			if !file.Absent && !file.same(next) && !undone[[2]string{call.ID, file.Path}] {
				step.Changes = append(step.Changes, Change{File: file, CallID: call.ID, Deleted: next.Absent})
			}
			after[file.Path] = file
		}
		for path, id := range call.Undoes {
			undone[[2]string{id, path}] = true
		}
		if len(step.Changes) > 0 {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// onDisk returns the present state of a file. It reads the file only if its size
// does not show that it differs from the earlier state.
func onDisk(earlier File) File {
	now, err := describe(earlier.Path)
	if err == nil && earlier.Hash != "" && now.Mode.IsRegular() && !now.Absent && now.Size == earlier.Size {
		if content, err := os.ReadFile(now.Path); err == nil {
			now.Hash = checksum.Of(content)
		}
	}
	return now
}

func within(path, folder string) bool {
	const separator = string(filepath.Separator)
	if runtime.GOOS == "windows" {
		path, folder = strings.ToLower(path), strings.ToLower(folder)
	}
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, separator)+separator)
}

// Latest returns the changes of the latest tool call among the steps. With paths,
// it returns those of the latest tool call that changed each one.
func Latest(steps []Step, paths []string) (changes []Change, unchanged []string) {
	steps = slices.DeleteFunc(slices.Clone(steps), Step.IsUndo)
	if len(paths) == 0 && len(steps) > 0 {
		return steps[0].Changes, nil
	}
	taken := map[string]bool{}
	for _, path := range paths {
		touches := func(change Change) bool { return within(change.Path, path) }
		i := slices.IndexFunc(steps, func(step Step) bool { return slices.ContainsFunc(step.Changes, touches) })
		if i < 0 {
			unchanged = append(unchanged, path)
			continue
		}
		for _, change := range steps[i].Changes {
			if touches(change) && !taken[change.Path] {
				changes, taken[change.Path] = append(changes, change), true
			}
		}
	}
	return changes, unchanged
}
