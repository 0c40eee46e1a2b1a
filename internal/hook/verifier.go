package hook

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/record"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/session/worktree"
	"github.com/gatepost/gatepost/internal/verify/runner"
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
	work := sync.OnceValue(v.work)
	v.tracker = &worktree.Tracker{Root: s.root, Dir: s.run.Dir(), Covers: v.covers, Changed: func(name string) bool {
		_, changed := work().Artifacts[name]
		return changed || work().Dropped[name]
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
func (s *session) checkTime(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	s.deadline.extend(limit)
	return context.WithTimeout(ctx, limit)
}

func (v *verifier) work() runs.Work {
	work, err := v.session.run.Work()
	v.session.note("read the run's state", err)
	return work
}

// artifacts returns the run's files as last recorded.
func (v *verifier) artifacts() map[string]runs.Artifact { return v.work().Artifacts }

// watched returns the run's files that a command may have taken away or brought back.
func (v *verifier) watched() (names []string) {
	work := v.work()
	for name, artifact := range work.Artifacts {
		if artifact.Hash != "" {
			names = append(names, name)
		}
	}
	for name := range work.Dropped {
		if _, err := os.Stat(filepath.Join(v.settings.Root, name)); err == nil {
			names = append(names, name)
		}
	}
	return names
}

func (v *verifier) env() checks.Env {
	cache, _ := userdir.Cache() // With no home folder, nothing is cached.
	return checks.Env{
		Root: v.settings.Root, Now: time.Now(), Trusted: v.settings.Programs(),
		Warm: true, CacheDir: cache, Hugo: v.settings.Config.Hugo,
	}
}

// verify checks the named files and records the result.
func (v *verifier) verify(ctx context.Context, stage runner.Stage, names []string) (runner.Result, error) {
	result, err := v.check(ctx, stage, names)
	if err == nil {
		v.keep(ctx, result)
	}
	return result, err
}

// check compares the named files with the run's start. They are on record as
// unverified first, so a hook that is killed leaves nothing forgotten.
func (v *verifier) check(ctx context.Context, stage runner.Stage, names []string) (runner.Result, error) {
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
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if _, recorded := known[name]; inChange[name] && !recorded {
			entries = append(entries, runs.Changed(name))
		} else if !inChange[name] && recorded {
			entries = append(entries, runs.Dropped(name))
		}
	}
	// A file that came and went is in no change, but the run's others may rest on it.
	if slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.Event == ledger.Dropped }) {
		names = slices.Collect(maps.Keys(inChange))
	}
	v.session.recordChanges(ctx, entries)

	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return !inChange[name] })
	if len(names) == 0 {
		return runner.Result{Status: runner.Skipped}, nil
	}
	result, err := runner.Run(ctx, runner.Request{Env: v.env(), Config: v.settings.Config, Paths: names, Change: change, Stage: stage})
	if err == nil {
		v.session.record(ctx, unchecked(names, result)...)
	}
	return result, err
}

// keep records a result. An error also fails the run's file that it stands in,
// whichever file brought it about.
func (v *verifier) keep(ctx context.Context, result runner.Result) {
	others := maps.Clone(v.artifacts())
	for _, artifact := range result.Artifacts {
		delete(others, artifact.Path)
	}
	result.Artifacts = slices.Clone(result.Artifacts)
	for _, finding := range result.Findings {
		if other, found := others[finding.File]; found && finding.Severity == checks.Error && other.State != event.Failed {
			result.Artifacts = append(result.Artifacts, runner.Artifact{Path: finding.File, Hash: other.Hash, State: event.Failed})
			delete(others, finding.File)
		}
	}
	v.session.record(ctx, runs.Checked(result)...)
	v.noteStanding(result)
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
