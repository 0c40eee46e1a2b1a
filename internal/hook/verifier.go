package hook

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/ledger"
	"github.com/gatepost/gatepost/internal/record"
	"github.com/gatepost/gatepost/internal/runner"
	"github.com/gatepost/gatepost/internal/runs"
	"github.com/gatepost/gatepost/internal/trust"
	"github.com/gatepost/gatepost/internal/userdir"
	"github.com/gatepost/gatepost/internal/worktree"
)

// verifier runs the checks on a run's files and records what they found.
type verifier struct {
	session  *session
	settings *trust.Settings
	tracker  *worktree.Tracker
	rules    runner.Rules
}

func (s *session) verifier() (*verifier, error) {
	settings, err := s.settings()
	if err != nil {
		return nil, err
	}
	if s.run == nil {
		return nil, errors.New("there is no state folder")
	}
	v := &verifier{session: s, settings: settings, rules: runner.RulesOf(checks.Env{Root: s.root}, settings.Config)}
	known := sync.OnceValue(v.artifacts)
	v.tracker = &worktree.Tracker{Root: s.root, Dir: s.run.Dir(), Covers: v.covers, Changed: func(name string) bool {
		_, changed := known()[name]
		return changed
	}}
	return v, nil
}

// covers reports whether a change to the file is checked. Run records are not
// the agent's work, wherever the vault is.
func (v *verifier) covers(name string) bool {
	root := v.settings.Root
	records := record.Dir(root, v.settings.Config.Vault) + string(filepath.Separator)
	return v.rules.Covers(name) && !strings.HasPrefix(filepath.Join(root, name), records)
}

// checkTime gives the hook the time that checks need. The context ends early
// enough for a check that hangs to be reported as errored.
func (s *session) checkTime(ctx context.Context) (context.Context, context.CancelFunc) {
	s.deadline.extend(checkDeadline)
	return context.WithTimeout(ctx, checkDeadline)
}

// artifacts returns the run's files as last recorded.
func (v *verifier) artifacts() map[string]runs.Artifact {
	work, err := v.session.run.Work()
	v.session.note("read the run's state", err)
	return work.Artifacts
}

func (v *verifier) env() checks.Env {
	cache, _ := userdir.Cache() // With no home folder, nothing is cached.
	return checks.Env{
		Root: v.settings.Root, Now: time.Now(), Trusted: v.settings.Programs(),
		Warm: true, CacheDir: cache, Hugo: v.settings.Config.Hugo,
	}
}

// verify checks the named files against the run's start. They are on record as
// unverified first, so a hook that is killed leaves nothing forgotten.
func (v *verifier) verify(ctx context.Context, stage runner.Stage, names []string) (runner.Result, error) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	known := v.artifacts()
	change, err := v.tracker.Change(slices.AppendSeq(slices.Clone(names), maps.Keys(known)))
	if err != nil {
		return runner.Result{}, err
	}
	inChange := map[string]bool{}
	for _, file := range change.Files {
		inChange[file.Path] = true
	}
	var entries []ledger.Entry
	for _, name := range names {
		if _, recorded := known[name]; inChange[name] && !recorded {
			entries = append(entries, runs.Changed(name))
		} else if !inChange[name] && recorded {
			entries = append(entries, runs.Dropped(name))
		}
	}
	v.session.record(ctx, entries...)

	names = slices.DeleteFunc(names, func(name string) bool { return !inChange[name] })
	if len(names) == 0 {
		return runner.Result{Status: runner.Skipped}, nil
	}
	result, err := runner.Run(ctx, runner.Request{Env: v.env(), Config: v.settings.Config, Paths: names, Change: change, Stage: stage})
	if err == nil {
		v.session.record(ctx, append(runs.Checked(result), unchecked(names, result)...)...)
	}
	return result, err
}

// unchecked takes the files that no check is meant for out of the run.
func unchecked(names []string, result runner.Result) (entries []ledger.Entry) {
	checked := map[string]bool{}
	for _, artifact := range result.Artifacts {
		checked[artifact.Path] = true
	}
	for _, name := range names {
		if !checked[name] {
			entries = append(entries, runs.Dropped(name))
		}
	}
	return entries
}
