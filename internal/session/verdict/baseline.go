package verdict

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/snapshot"
)

// compare returns the baseline of the run's verdict, and the files as they are now.
func (t *tree) compare(ctx context.Context) (before, now snapshot.Snapshot, err error) {
	if now, err = t.disk(ctx); err != nil {
		return nil, nil, err
	}
	s, err := t.start(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	before = maps.Clone(s.files)
	pulled, err := t.applyPulls(ctx, s, before, now)
	if err != nil {
		return nil, nil, err
	}
	var baseline string
	if pulled {
		baseline, _ = saveFiles(before) // Without it the quick answer compares with the start.
	}
	t.plainBaseline = s.applyLeftovers(before, now)
	t.update(ctx, func(p *progress) {
		p.Baseline = baseline
		p.noteOwn(before, now)
	})
	return before, now, nil
}

// quickBaseline is the baseline that [tree.compare] last found. It starts no git.
func (t *tree) quickBaseline(ctx context.Context, written []string) (*start, snapshot.Snapshot, error) {
	s, err := t.start(ctx, written)
	if err != nil {
		return nil, nil, err
	}
	if hash := t.progress().Baseline; hash != "" {
		if files, err := loadFiles(hash); err == nil {
			return s, files, nil
		}
	}
	return s, maps.Clone(s.files), nil
}

// applyPulls moves the baseline of the files that have come from a remote since the
// start, as their faults are older. What the run itself sent there stays its work.
func (t *tree) applyPulls(ctx context.Context, s *start, before, now snapshot.Snapshot) (moved bool, err error) {
	commits, err := t.newlyShared(ctx, s)
	if len(commits) == 0 {
		return false, err
	}
	base := cmp.Or(append(s.Shared, s.Head)...)
	known, err := t.Commit(ctx, base)
	if err != nil {
		return false, err
	}
	for _, commit := range commits {
		mayBePulled, err := t.noteCommitted(ctx, s, base, commit)
		remote, unread := t.Commit(ctx, commit)
		if err = errors.Join(err, unread); err != nil || !mayBePulled {
			return moved, err
		}
		for _, name := range snapshot.Differing(known, remote) {
			if !t.progress().owns(name, remote[name]) && !snapshot.Same(before[name], now[name]) {
				before.Set(name, remote[name])
				moved = true
			}
		}
	}
	return moved, nil
}

// newlyShared returns the commits of remotes that HEAD, or a merge in progress, has taken in since the start.
func (t *tree) newlyShared(ctx context.Context, s *start) (commits []string, err error) {
	repo := t.Repo()
	if repo == nil {
		return nil, nil
	}
	tips := []string{"HEAD"}
	if own, _ := repo.Dirs(); !store.Modified(filepath.Join(own, "MERGE_HEAD")).IsZero() {
		tips = append(tips, "MERGE_HEAD")
	}
	for _, tip := range tips {
		commit, err := repo.Commit(ctx, tip)
		if errors.Is(err, git.ErrNoCommit) || commit == s.Head && err == nil {
			continue
		}
		shared, unread := repo.Shared(ctx, commit, allRemotes)
		if err = errors.Join(err, unread); err != nil {
			return nil, err
		}
		for _, commit := range shared {
			if len(s.Shared) == 0 || commit != s.Shared[0] {
				commits = append(commits, commit)
			}
		}
	}
	return commits, nil
}

// noteCommitted notes what was committed here as the run's own. It stays the run's
// work, though a remote has it now. It reports false if git cannot tell, and no
// fetch can have brought the commits either.
func (t *tree) noteCommitted(ctx context.Context, s *start, base, tip string) (mayBePulled bool, err error) {
	made, err := t.Repo().MadeHere(ctx, base, tip)
	if errors.Is(err, git.ErrNoLog) {
		own, _ := t.Repo().Dirs()
		return !store.Modified(filepath.Join(own, "FETCH_HEAD")).Before(s.Taken), nil
	}
	t.update(ctx, func(p *progress) {
		for _, entry := range made {
			p.own(entry.Name, snapshot.File{ID: entry.ID})
		}
	})
	return true, err
}
