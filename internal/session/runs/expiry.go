package runs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/session/kept"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/record"
)

// DefaultTTL is how long a run is kept after its last entry.
const DefaultTTL = 30 * 24 * time.Hour

// sweep removes what has expired, at most once a day. Another project's runs
// are left to its own setting, unless that project is gone.
func sweep(ctx context.Context, project string, ttl time.Duration, current *Run) error {
	index, err := projectIndex(project)
	if err != nil {
		return err
	}
	stamp := filepath.Join(index, ".swept")
	if time.Since(store.Modified(stamp)) < min(ttl, 24*time.Hour) {
		return nil
	}
	if err := userdir.WriteFile(stamp, nil); err != nil {
		return err
	}
	all, err := folders(All)
	for _, run := range all {
		if ctx.Err() != nil {
			break
		}
		own := !store.Modified(filepath.Join(index, filepath.Base(run.dir))).IsZero()
		switch idle := time.Since(run.LastActive()); {
		case own && (idle <= ttl || run.dir == current.dir):
			err = errors.Join(err, run.trim(ctx, ttl))
		case own, idle > max(ttl, DefaultTTL) && run.orphaned():
			err = errors.Join(err, run.remove())
		}
	}
	if err = errors.Join(err, expireShared(time.Now().Add(-2*max(ttl, DefaultTTL)))); err != nil {
		return fmt.Errorf("remove expired runs: %w", err)
	}
	return nil
}

// expireShared removes the old files that belong to no one run.
func expireShared(cutoff time.Time) (err error) {
	state, _ := userdir.State() // The run lies in it.
	dirs := []string{filepath.Join(state, "kept"), filepath.Join(state, "leftovers"), filepath.Join(state, "worktrees")}
	if cache, absent := userdir.Cache(); absent == nil {
		dirs = append(dirs, filepath.Join(cache, "snapshots"), filepath.Join(cache, "checkouts"))
	}
	for _, dir := range dirs {
		err = errors.Join(err, kept.Store{Dir: dir}.Expire(cutoff))
	}
	return err
}

func (r *Run) orphaned() bool {
	state, err := r.State()
	_, missing := os.Stat(state.Project)
	return err == nil && errors.Is(missing, fs.ErrNotExist)
}

// trim drops the old segments of a run that lives on.
func (r *Run) trim(ctx context.Context, ttl time.Duration) error {
	return r.ledger.Expire(time.Now().Add(-ttl), func(through int64) error {
		// This also brings the cached views past the lines that are about to go.
		s, err := r.Summary()
		if err != nil {
			return err
		}
		r.id = r.state.Value.RunID
		return r.Append(ctx, ledger.Entry{Event: ledger.Expired, Through: through, Project: s.Project,
			Agent: s.Agent, Scope: s.Scope})
	})
}

func (r *Run) remove() error {
	state, err := r.State()
	if err != nil {
		return err
	}
	index, err := projectIndex(state.Project)
	if err != nil {
		return err
	}
	if err := record.Expire(r.memoFile()); err != nil {
		return err
	}
	if err := os.RemoveAll(r.dir); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(index, filepath.Base(r.dir)))
}
