package hook

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// verifyEdit checks files that have just changed, and returns what is news. If
// they pass, the run's other files get another chance, as one often mends another.
func (v *verifier) verifyEdit(ctx context.Context, names []string) (runner.Result, error) {
	failed := v.inState(event.Failed, nil)
	result, err := v.check(ctx, runner.Edit, names)
	if err != nil {
		return result, err
	}
	// An agent that works on a failing file hears of all that is still wrong.
	mending := slices.ContainsFunc(names, func(name string) bool { return slices.Contains(failed, name) })
	news := result
	if len(failed) > 0 && !mending {
		news = v.withoutStanding(result, names)
		result.Artifacts = news.Artifacts
	}
	v.keep(ctx, result)
	if len(failed) == 0 || result.Status == runner.Failed || result.Status == runner.Errored {
		return news, nil
	}
	// A failure also keeps a joint check from vouching for the files beside it.
	for _, state := range []event.ArtifactState{event.Failed, event.Unverified} {
		others := v.inState(state, names)
		if len(others) == 0 {
			continue
		}
		again, err := v.verify(ctx, runner.Edit, others)
		if err != nil || again.Status == runner.Failed {
			return news, err
		}
		names = append(names, others...)
	}
	return news, nil
}

// inState returns the run's files that are on record in the state, but for some.
func (v *verifier) inState(state event.ArtifactState, except []string) []string {
	found := maps.Clone(v.artifacts())
	for _, name := range except {
		delete(found, name)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(name string) bool { return found[name].State != state })
}

// standing holds the errors that each whole-site check last reported. Such a
// check sees all of the run's faults, whichever file it was asked about.
type standing map[string][]fault

type fault struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

func (v *verifier) standingFile() string { return filepath.Join(v.session.run.Dir(), "standing.json") }

// noteStanding keeps the result's errors. Without them an error is merely told again.
func (v *verifier) noteStanding(result runner.Result) {
	before, _ := store.Read[standing](v.standingFile())
	now := standing{}
	maps.Copy(now, before)
	for _, check := range v.session.catalog {
		if !check.WholeSite || !slices.ContainsFunc(result.Checks, func(c runner.CheckResult) bool { return c.Check == check.Name }) {
			continue
		}
		delete(now, check.Name)
		for _, finding := range result.Findings {
			if finding.Check == check.Name && finding.Severity == checks.Error {
				now[check.Name] = append(now[check.Name], fault{finding.File, finding.Message})
			}
		}
	}
	if !maps.EqualFunc(before, now, slices.Equal) {
		_ = store.Write(v.standingFile(), now)
	}
}

// withoutStanding leaves out the errors in other files that the agent has been
// told of. If that leaves none, the edit has not failed, nor is it verified.
func (v *verifier) withoutStanding(result runner.Result, edited []string) runner.Result {
	stored, _ := store.Read[standing](v.standingFile())
	told := map[fault]bool{}
	for known := range maps.Values(stored) {
		for _, fault := range known {
			told[fault] = !slices.Contains(edited, fault.File)
		}
	}
	news := result
	news.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f checks.Finding) bool { return told[fault{f.File, f.Message}] })
	if len(news.Findings) == len(result.Findings) || news.Count(checks.Error) > 0 {
		return news
	}
	news.Status = runner.Incomplete
	news.Checks = slices.DeleteFunc(slices.Clone(result.Checks), func(c runner.CheckResult) bool {
		return c.Status == runner.CheckFailed || c.Status == runner.CheckSkipped
	})
	news.Artifacts = slices.Clone(result.Artifacts)
	for i, artifact := range news.Artifacts {
		if artifact.State == event.Failed && slices.Contains(edited, artifact.Path) {
			news.Artifacts[i].State = event.Unverified
		}
	}
	return news
}
