package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/snapshot"
)

// All stands for every project in [List].
const All = ""

// List returns the project's runs, the last active first, and no more than limit
// if that is positive. A run whose ledger cannot be read has its folder's name
// for an id.
func List(project string, limit int) ([]*Run, error) {
	found, err := folders(project)
	if limit > 0 {
		found = found[:min(len(found), limit)]
	}
	seen := snapshot.Seen{}
	for _, run := range found {
		run.seen = seen
		if state, err := run.State(); err == nil && state.RunID != "" {
			run.id = state.RunID
		}
	}
	return found, err
}

// folders is [List] without reading the runs' ids.
func folders(project string) ([]*Run, error) {
	base, err := store.Path("runs")
	if err != nil {
		return nil, err
	}
	index := base
	if project != All {
		if index, err = projectIndex(project); err != nil {
			return nil, err
		}
	}
	files, err := os.ReadDir(index)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var found []*Run
	active := map[*Run]time.Time{}
	for _, file := range files {
		run := at(file.Name(), filepath.Join(base, file.Name()))
		if active[run] = run.LastActive(); !active[run].IsZero() && !strings.HasPrefix(file.Name(), ".") {
			found = append(found, run)
		}
	}
	slices.SortStableFunc(found, func(a, b *Run) int { return active[b].Compare(active[a]) })
	return found, nil
}

// LastActive returns when the run was last written to, or zero if it does not exist.
func (r *Run) LastActive() time.Time {
	if modified := r.ledger.Modified(); !modified.IsZero() {
		return modified
	}
	return store.Modified(r.dir)
}

// ErrUnknown is the cause of the error for an id that names no run.
var ErrUnknown = errors.New("there is no run")

// Find returns the existing run that has the id, or the only one whose id starts
// with it. A start has at least six characters.
func Find(id string) (*Run, error) {
	run, err := Open(id)
	if err != nil || !run.LastActive().IsZero() {
		return run, err
	}
	all, err := List(All, 0)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(r *Run) bool {
		return len(id) < 6 || !strings.HasPrefix(r.id, id) || !r.namedBySession()
	})
	switch len(all) {
	case 0:
		return nil, fmt.Errorf("%w %q; gatepost status lists them", ErrUnknown, scrubbed(id))
	case 1:
		return all[0], nil
	}
	return nil, fmt.Errorf("%q starts the ids of %d runs; give more of it", id, len(all))
}

// namedBySession reports whether the id is long enough to be a client's random
// one. A job's own id is never abbreviated, or job-1 could stand for job-10.
func (r *Run) namedBySession() bool {
	return len(r.id) >= 30 && strings.Trim(r.id, "0123456789abcdef-") == ""
}

// Named is [Find], except that no id means the project's last active run.
func Named(project, id string) (*Run, error) {
	if id != "" {
		return Find(id)
	}
	latest, err := List(project, 1)
	if err != nil {
		return nil, err
	}
	if len(latest) == 0 {
		return nil, fmt.Errorf("%w in %s yet; name one, or set %s", ErrUnknown, project, IDVariable)
	}
	return latest[0], nil
}
