package hook

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
)

func (s *session) unrecordedDir() string { return filepath.Join(s.run.Dir(), "unrecorded") }

// recordChanges is [session.record] for entries that say a file has changed. If
// the ledger does not take them, the names are set aside for [session.catchUp].
func (s *session) recordChanges(ctx context.Context, entries []ledger.Entry) {
	err := s.run.Append(ctx, entries...)
	if s.note("write the ledger", err); err == nil {
		return
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Subject)
	}
	s.note("note the changed files", store.Write(filepath.Join(s.unrecordedDir(), rand.Text()+".json"), names))
}

// catchUp enters the files that were set aside, before the run's state is relied on.
func (s *session) catchUp(ctx context.Context) {
	if s.run == nil {
		return
	}
	files, _ := fs.Glob(os.DirFS(s.unrecordedDir()), "*.json")
	for _, file := range files {
		file = filepath.Join(s.unrecordedDir(), file)
		names, err := store.Read[[]string](file)
		var entries []ledger.Entry
		for _, name := range names {
			entries = append(entries, runs.Changed(name))
		}
		if err = errors.Join(err, s.run.Append(ctx, entries...)); err != nil {
			s.stateLost = true
			s.note("write the ledger", err)
			break
		}
		s.state.HasArtifacts = true
		_ = os.Remove(file) // Entering them again does no harm.
	}
}
