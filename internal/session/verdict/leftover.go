package verdict

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// leftover is a change that a run left failing or unapproved. It is remembered for
// the project, so that it does not become older by the start of the next run.
type leftover struct {
	Before snapshot.File `json:"before"`
	After  snapshot.File `json:"after"`
	// Shows names the other files in which its errors stand.
	Shows []string `json:"shows,omitempty"`
	// Setting marks a change to what a check obeys.
	Setting bool `json:"setting,omitempty"`
}

// maxShows bounds [leftover.Shows].
const maxShows = 100

func (t *tree) leftoversFile() string {
	file, _ := store.Path("leftovers", shortHash(t.Root)+".json")
	return file
}

// leave remembers what the result leaves failing, and forgets what it found mended.
func (t *tree) leave(before, now snapshot.Snapshot, result runner.Result) {
	stored, _ := store.Read[map[string]leftover](t.leftoversFile())
	left := map[string]leftover{}
	maps.Copy(left, stored)
	var elsewhere []string
	for _, finding := range result.Findings {
		unchanged := snapshot.Same(before[finding.File], now[finding.File])
		isNew := len(elsewhere) < maxShows && !slices.Contains(elsewhere, finding.File)
		if finding.Severity == checks.Error && unchanged && isNew {
			elsewhere = append(elsewhere, finding.File)
		}
	}
	for _, artifact := range result.Artifacts {
		if name := artifact.Path; artifact.State == event.Failed {
			left[name] = leftover{Before: before[name], After: now[name], Shows: elsewhere}
		} else {
			delete(left, name)
		}
	}
	for _, change := range result.Unapproved {
		name := change.File
		left[name] = leftover{Before: before[name], After: now[name], Setting: t.rules.Settings(name)}
	}
	if len(left)+len(stored) > 0 && !reflect.DeepEqual(left, stored) {
		t.run.Problem("note the failing files", store.Write(t.leftoversFile(), left))
	}
}

// inherit returns the leftovers that are still as they were left, and that no remote has.
func (t *tree) inherit(ctx context.Context, s *start) map[string]leftover {
	left, _ := store.Read[map[string]leftover](t.leftoversFile())
	maps.DeleteFunc(left, func(name string, l leftover) bool { return !snapshot.Same(l.After, s.files[name]) })
	if len(left) > 0 && len(s.Shared) > 0 {
		if remote, err := t.Commit(ctx, s.Shared[0]); err == nil {
			maps.DeleteFunc(left, func(name string, l leftover) bool { return snapshot.Same(l.After, remote[name]) })
		}
	}
	return left
}

// applyLeftovers moves the baseline back for each leftover that the run has taken
// up by changing its file or one that it breaks. A setting is always moved back.
// It returns the baseline as it was, or nil if nothing moved.
func (s *start) applyLeftovers(before, now snapshot.Snapshot) (plain snapshot.Snapshot) {
	changed := func(name string) bool { return !snapshot.Same(s.files[name], now[name]) }
	for name, l := range s.Left {
		takenUp := l.Setting || changed(name) || slices.ContainsFunc(l.Shows, changed)
		if !takenUp || !snapshot.Same(before[name], l.After) {
			continue
		}
		if plain == nil {
			plain = maps.Clone(before)
		}
		before.Set(name, l.Before)
	}
	return plain
}

// judgeRun judges the change since a baseline from [tree.compare], and returns the baseline that
// decided. With leftovers moved back it is a tree that may never have existed, whose faults excuse
// nothing, so the work must then pass against the plain baseline too.
func (t *tree) judgeRun(ctx context.Context, before, now snapshot.Snapshot) (judgement, snapshot.Snapshot, error) {
	judged, err := t.judge(ctx, before, now)
	if err != nil || judged.Status == runner.Failed || t.plainBaseline == nil {
		return judged, before, err
	}
	result, err := t.check(ctx, runner.Stop, t.plainBaseline, now, snapshot.Differing(t.plainBaseline, now))
	if result.Status == runner.Failed || result.Status == runner.Errored {
		return judgement{Result: result, Basis: t.NewBasis(now, result.Inputs), ran: true}, t.plainBaseline, err
	}
	return judged, before, err
}
