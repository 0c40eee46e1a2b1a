package worktree

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/filetime"
)

// Since returns, sorted, the covered files that a command which started at the
// given time created, changed or deleted, and keeps their baselines. start must
// come from the file system's clock, which is coarser than the process's. If
// it is zero, the command is taken to have run for a minute and committed nothing.
// The watched files are looked at too, though no survey may have listed them.
func (t *Tracker) Since(ctx context.Context, start time.Time, watched []string) ([]string, error) {
	var changed []string
	err := t.resurvey(ctx, func(history *history, last, now survey) error {
		c := comparison{Tracker: t, history: history, last: last, now: now, start: start}
		var err error
		if start.IsZero() {
			c.start = time.Now().Add(-time.Minute)
		} else if c.bases, err = history.committedSince(ctx, start); err != nil {
			return err
		}
		names := slices.Concat(watched, slices.Collect(maps.Keys(now.Files)), slices.Collect(maps.Keys(last.Files)), slices.Collect(maps.Keys(c.bases)))
		slices.Sort(names)
		changed = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !t.Covers(name) || !c.byCommand(name) })
		return c.keepBaselines(changed)
	})
	return changed, err
}

// comparison is what is known about the project before and after one command.
type comparison struct {
	*Tracker
	history   *history
	last, now survey
	start     time.Time
	// bases holds the files that the command committed.
	bases map[string]string
}

// byCommand reports whether the command is what changed a file.
func (c *comparison) byCommand(name string) bool {
	last, wasListed := c.last.Files[name]
	now, isListed := c.now.Files[name]
	_, wasCommitted := c.bases[name]
	switch {
	case isListed && (now.merged || wasListed && last.Copy == now.Copy):
		return false
	case isListed && now.familiar && !c.Changed(name):
		return false // The person's own edit, back from a stash.
	case !isListed && !wasCommitted && !c.Changed(name) && (last.Copy == "" || c.exists(name)):
		return false // Git put back what a commit holds.
	}
	return c.touched(name, isListed && !wasListed)
}

// touched reports whether the file system saw a file change during the command.
// A deletion shows in the folder that held the file. Moving a folder leaves its
// files' times alone, but shows in a file that is older than the last survey
// and yet was not on it.
func (c *comparison) touched(name string, newlyListed bool) bool {
	for at := name; ; at = path.Dir(at) {
		if info, err := os.Stat(c.abs(at)); err == nil {
			changed := filetime.Changed(info)
			if !changed.Before(c.start) {
				return true
			}
			if at == name {
				newlyListed = newlyListed && changed.Before(c.last.Taken.Add(-clockSlack))
			}
			if !newlyListed || !c.exists(name) {
				return false
			}
		}
		if at == "." {
			return false
		}
	}
}

// clockSlack is how far the file system's clock may lag behind the process's.
const clockSlack = 20 * time.Millisecond

// keepBaselines stores what the changed files held before. A new file with the
// content of a deleted one takes over that file's baseline.
func (c *comparison) keepBaselines(changed []string) error {
	var added []string
	moved := map[string]baseline{}
	for _, name := range changed {
		previous := c.previous(name)
		before, err := c.load(name)
		if err != nil || !c.Changed(name) {
			before = previous
			if err := c.store(name, before); err != nil {
				return err
			}
		}
		if !c.exists(name) {
			moved[digest("", previous.content)] = before
		} else if before.name == "" {
			added = append(added, name)
		}
	}
	for _, name := range added {
		content, _, err := c.read(name)
		if err != nil {
			return err
		}
		key := digest("", content)
		if before, found := moved[key]; found {
			delete(moved, key)
			if err := c.store(name, before); err != nil {
				return err
			}
		}
	}
	return nil
}

// previous returns a file as it was before the command.
func (c *comparison) previous(name string) baseline {
	last, listed := c.last.Files[name]
	if !listed {
		return c.history.file(cmp.Or(c.bases[name], "HEAD"), name)
	}
	content, err := os.ReadFile(c.copyPath(last.Copy))
	if last.Copy == "" || err != nil {
		return baseline{}
	}
	return baseline{name: name, content: content}
}
