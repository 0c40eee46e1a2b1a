package verdict

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// AfterCall checks the files that a call seems to have changed, and returns what the
// agent has not heard yet. It may guess, so it can fail a file but never verify one.
// Noted is called once the files are on record as the call's work.
func (r *Run) AfterCall(ctx context.Context, call Call, consent Consent, noted func()) (reports []Report, err error) {
	type change struct {
		*tree
		before, now snapshot.Snapshot
		touched     []string
	}
	var changes []change
	for _, t := range r.entered() {
		if t.rules.Empty() {
			continue
		}
		c := change{tree: t}
		t.include([]Call{call})
		if call.Anywhere {
			c.before, c.now, c.touched, err = t.findTouched(ctx, call)
		} else {
			c.before, c.now, c.touched, err = t.readNamed(ctx, call)
		}
		if err != nil {
			return nil, fmt.Errorf("find the files that the call changed: %w", err)
		}
		t.accept(consent, c.before, c.now, c.touched)
		c.touched = slices.DeleteFunc(c.touched, func(name string) bool { return !t.rules.Covers(name) })
		if len(c.touched) > 0 {
			changes = append(changes, c)
		}
	}
	noted()
	for _, c := range changes {
		result, err := c.answer(ctx, c.before, c.now, c.touched)
		if err != nil {
			return reports, err
		}
		reports = append(reports, c.report(result))
	}
	return reports, nil
}

// findTouched looks at the whole tree for what the call changed.
func (t *tree) findTouched(
	ctx context.Context, call Call,
) (before, now snapshot.Snapshot, touched []string, err error) {
	if before, now, err = t.compare(ctx); err != nil {
		return nil, nil, nil, err
	}
	return before, now, t.attribute(ctx, before, now, []Call{call}, false), nil
}

// readNamed looks only at the files that the call names and that the agent changed before.
func (t *tree) readNamed(ctx context.Context, call Call) (before, now snapshot.Snapshot, touched []string, err error) {
	if touched = slices.Sorted(slices.Values(t.namesOf(call.Paths))); len(touched) == 0 {
		return nil, nil, nil, nil
	}
	s, before, err := t.quickBaseline(ctx, touched)
	if err != nil {
		return nil, nil, nil, err
	}
	touched = slices.DeleteFunc(touched, func(name string) bool {
		return !before[name].Exists() && t.leftOut(ctx, name)
	})
	t.update(ctx, func(p *progress) { p.claim(call.Agent, touched) })
	now = maps.Clone(before)
	names := t.progress().changedBy(anyAgent)
	found := t.Files(names)
	for _, name := range names {
		now.Set(name, found[name])
	}
	s.applyLeftovers(before, now)
	// A pull may have changed the others, which only a full comparison can tell.
	t.update(ctx, func(p *progress) { p.noteOwn(before.Only(touched), now.Only(touched)) })
	return before, now, touched, nil
}

// leftOut reports whether a file that is new to the run would be in no snapshot.
func (t *tree) leftOut(ctx context.Context, name string) bool {
	if _, known := t.progress().By[name]; known || t.rules.Names(name) {
		return false
	}
	if t.setScope(); snapshot.Below(name, t.Skip) || snapshot.Below(name, t.Folders) {
		return snapshot.Below(name, t.Skip)
	}
	if t.Repo() == nil {
		return false
	}
	_, err := t.Repo().Run(ctx, "check-ignore", "--quiet", "--", name)
	return err == nil || strings.HasPrefix(name, ".git/")
}

// answer checks the touched files, and those that failed before as one file often mends another.
func (t *tree) answer(ctx context.Context, before, now snapshot.Snapshot, touched []string) (runner.Result, error) {
	work, err := t.run.Work()
	t.run.Problem("read the run's state", err)
	state := func(name string) event.ArtifactState { return work.Artifacts[path.Join(t.prefix, name)].State }
	request := t.request(runner.Edit, before, now, t.progress().changedBy(anyAgent))
	request.Fix = runner.FixByRule
	var entries []ledger.Entry
	undone := false
	for _, name := range touched {
		if !snapshot.Same(before[name], now[name]) {
			request.Paths = append(request.Paths, name)
		} else if state(name) != "" {
			entries, undone = append(entries, runs.Dropped(path.Join(t.prefix, name))), true
		}
	}
	// What came and went within the run is in no change, but the run's other files may rest on it.
	again := slices.DeleteFunc(slices.Clone(touched), func(name string) bool { return state(name) == "" })
	for _, file := range request.Change.Files {
		// To judge a deletion or a move again would render whole sites after every edit. The stop does that.
		mayBeMended := (undone || state(file.Path) == event.Failed) && file.Kind != checks.Deleted && file.From == ""
		if mayBeMended || holds(touched, file.From) || t.mentions(file.Path, again) {
			request.Paths = append(request.Paths, file.Path)
		}
	}
	result := runner.Result{Status: runner.Skipped}
	if request.Paths = union(request.Paths); len(request.Paths) > 0 {
		if result, err = run(ctx, request); err != nil {
			return result, err
		}
	}
	mending := slices.ContainsFunc(touched, func(name string) bool { return state(name) == event.Failed })
	news := t.news(ctx, result, touched, mending)
	for i, artifact := range result.Artifacts {
		// An error that was there before this call is not the fault of a file that it touched.
		spared := news.Status != runner.Failed && state(artifact.Path) != event.Failed
		if artifact.State == event.Verified || spared {
			result.Artifacts[i].State = event.Unverified
		}
	}
	if result.Status == runner.Verified {
		result.Status = runner.Incomplete
	}
	t.leave(before, now, result)
	entries = append(entries, runs.Checked(t.renamed(result))...)
	t.run.Problem("write the ledger", t.run.Append(context.WithoutCancel(ctx), entries...))
	return news, nil
}

// mentions guesses whether a file links to any of the others, by their names.
func (t *tree) mentions(name string, others []string) bool {
	const maxOthers, maxBytes = 20, 1 << 20
	if len(others) == 0 || len(others) > maxOthers {
		return false
	}
	if info, err := os.Stat(t.Abs(name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return false
	}
	content, _ := os.ReadFile(t.Abs(name))
	return slices.ContainsFunc(others, func(other string) bool {
		stem := strings.TrimSuffix(path.Base(other), path.Ext(other))
		if strings.HasSuffix(stem, "index") {
			stem = path.Base(path.Dir(other))
		}
		return slices.ContainsFunc([]string{"/", "#", ")", path.Ext(other), `"`}, func(end string) bool {
			return bytes.Contains(content, []byte(stem+end))
		})
	})
}

// news leaves out the errors in other files that the agent has been told of, unless
// it is at work on a failing file. If that leaves none, the call has not failed.
func (t *tree) news(ctx context.Context, result runner.Result, touched []string, mending bool) runner.Result {
	key := func(f checks.Finding) string { return shortHash(f.File + "\x00" + f.Message)[:16] }
	told, errs := map[string]bool{}, []string(nil)
	for _, known := range t.progress().Told {
		told[known] = true
	}
	for _, finding := range result.Findings {
		if finding.Severity == checks.Error {
			errs = append(errs, key(finding))
		}
	}
	t.update(ctx, func(p *progress) { p.Told = errs })
	news := result
	news.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f checks.Finding) bool {
		return !mending && !holds(touched, f.File) && (told[key(f)] || f.Severity != checks.Error && f.File != "")
	})
	if len(errs) > 0 && news.Count(checks.Error) == 0 {
		news.Status = runner.Incomplete
		news.Checks = slices.DeleteFunc(slices.Clone(result.Checks), func(c runner.CheckResult) bool {
			return c.Status == runner.CheckFailed || c.Status == runner.CheckSkipped
		})
	}
	return news
}
