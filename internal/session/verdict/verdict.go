// Package verdict answers whether work is verified, from the files and commits as
// they are and never from the events that hooks happened to see.
//
// [Run.Judge] gives a run's verdict, [Run.AfterCall] the quick answer that follows
// an edit, and [Run.Pushed] and [Run.Present] what an external write would let out.
package verdict

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Run judges the work of one run. It serves one hook or command, and must be closed.
type Run struct {
	*runs.Run
	// State is the run's state before this hook recorded anything.
	State runs.State
	// Settings are those of the run's project. They hold in its worktrees too.
	Settings *trust.Settings
	// Problem hears of failures that change no verdict.
	Problem func(action string, err error)

	trees map[string]*tree
	begun bool
}

// Close releases what the run opened.
func (r *Run) Close() {
	for _, t := range r.trees {
		t.Close()
	}
}

// Report is what the checks said about one working tree.
type Report struct {
	runner.Result
	// Worktree is the project's folder in another git worktree, or empty for the run's own.
	Worktree string
}

// Verdict is the judgement of all that changed since the run began.
type Verdict struct {
	Status  runner.Status
	Reports []Report
	// Agents holds the failures that the agent's own changes brought about.
	Agents []Report
}

// Judge runs every rule on the trees as they are now, and records the verdict.
// Unfinished are the calls whose end no hook has handled. An error is recorded
// too, and leaves the run unverified.
func (r *Run) Judge(ctx context.Context, unfinished []Call) (*Verdict, error) {
	verdict, recorded, err := r.judge(ctx, unfinished)
	if err != nil {
		recorded = runs.Judgement{Status: runner.Errored, Reason: err.Error()}
	}
	r.Problem("record the verdict", r.RecordVerdict(context.WithoutCancel(ctx), recorded))
	return verdict, err
}

func (r *Run) judge(ctx context.Context, unfinished []Call) (*Verdict, runs.Judgement, error) {
	verdict, recorded := &Verdict{Status: runner.Skipped}, runs.Judgement{Instant: true}
	for _, t := range r.entered() {
		if t.idle() {
			continue
		}
		t.include(unfinished)
		before, now, err := t.compare(ctx)
		if err != nil {
			return nil, recorded, err
		}
		t.attribute(ctx, before, now, unfinished, true)
		judged, before, err := t.judgeRun(ctx, before, now)
		if err != nil {
			return nil, recorded, err
		}
		t.leave(before, now, judged.Result)
		verdict.Status = runner.Graver(verdict.Status, judged.Status)
		verdict.Reports = append(verdict.Reports, t.report(judged.Result))
		recorded.Instant = recorded.Instant && !judged.ran
		recorded.Bases = append(recorded.Bases, judged.Basis)
		recorded.Results = append(recorded.Results, t.renamed(judged.Result))
		if judged.Status != runner.Failed {
			continue
		}
		own := judged.Result
		if names := t.progress().changedBy(anyAgent); !containsAll(names, snapshot.Differing(before, now)) {
			if own, err = t.check(ctx, runner.Stop, before, now, names); err != nil {
				return nil, recorded, err
			}
		}
		if own.Status == runner.Failed {
			verdict.Agents = append(verdict.Agents, t.report(own))
		}
	}
	if recorded.Status = verdict.Status; verdict.Status == runner.Verified && r.Damaged(ctx) {
		return nil, recorded, errors.New("the run's ledger was changed or cut short; gatepost log verify shows where")
	}
	return verdict, recorded, nil
}

// JudgeSubagent returns the failures that the changes of one subagent brought
// about. It records nothing, as the run goes on.
func (r *Run) JudgeSubagent(ctx context.Context, subagent string) (failures []Report, err error) {
	for _, t := range r.entered() {
		names := t.progress().changedBy(subagent)
		if len(names) == 0 {
			continue
		}
		before, now, unread := t.compare(ctx)
		if unread != nil {
			return nil, unread
		}
		result, failed := t.check(ctx, runner.Stop, before, now, names)
		if err = errors.Join(err, failed); result.Status == runner.Failed {
			failures = append(failures, t.report(result))
		}
	}
	return failures, err
}

func containsAll(sorted, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !holds(sorted, name) })
}

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

func (t *tree) report(result runner.Result) Report {
	if t.prefix == "" {
		return Report{Result: result}
	}
	return Report{Result: result, Worktree: t.Root}
}

// renamed returns the result with its files named from the run's project.
func (t *tree) renamed(result runner.Result) runner.Result {
	if t.prefix == "" {
		return result
	}
	result.Artifacts, result.Findings = slices.Clone(result.Artifacts), slices.Clone(result.Findings)
	result.SilencedAt = slices.Clone(result.SilencedAt)
	for i, artifact := range result.Artifacts {
		result.Artifacts[i].Path = path.Join(t.prefix, artifact.Path)
	}
	for i, finding := range result.Findings {
		result.Findings[i].File = path.Join(t.prefix, finding.File)
	}
	for i, silenced := range result.SilencedAt {
		result.SilencedAt[i].File = path.Join(t.prefix, silenced.File)
	}
	return result
}

// union returns the names of all lists, sorted and each once.
func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
