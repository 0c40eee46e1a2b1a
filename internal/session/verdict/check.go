package verdict

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Env returns what the checks of the run's project run with.
func (r *Run) Env() checks.Env { return r.own().env() }

func (t *tree) env() checks.Env {
	cache, _ := userdir.Cache() // With no home folder, nothing is cached.
	return checks.Env{
		Root: t.Root, Now: time.Now(), Trusted: t.settings.ProgramsIn(t.Root),
		Warm: true, CacheDir: cache, Sections: t.settings.Config.Sections(),
	}
}

// request asks for the checks of the named files' change. The baseline is the tree with only those undone.
func (t *tree) request(stage runner.Stage, before, now snapshot.Snapshot, names []string) runner.Request {
	request := runner.Request{Env: t.env(), Config: t.settings.Config, Stage: stage}
	request.Change = t.Change(before, now, names)
	if s := t.storedStart(); s != nil {
		request.Change.Base = s.Head
	}
	if t.settings.Config.Mode != config.Observe {
		request.Approved = t.approved
	}
	return request
}

func (t *tree) check(
	ctx context.Context, stage runner.Stage, before, now snapshot.Snapshot, names []string,
) (runner.Result, error) {
	return run(ctx, t.request(stage, before, now, names))
}

func run(ctx context.Context, request runner.Request) (runner.Result, error) {
	if request.Change != nil && len(request.Change.Files)+len(request.Change.Outside) == 0 {
		return runner.Result{Status: runner.Skipped}, nil
	}
	return runner.Run(ctx, request)
}

// judgement is a result with the content that it holds for.
type judgement struct {
	runner.Result
	Basis snapshot.Basis
	// ran says that checks were run for it.
	ran bool
}

// judge runs every rule on the whole change, unless it passed before and nothing
// that the checks read has changed since.
func (t *tree) judge(ctx context.Context, before, now snapshot.Snapshot) (judgement, error) {
	names := snapshot.Differing(before, now)
	question := t.question(before, names)
	if passed, found := t.lastPass(question, now); found {
		return passed, nil
	}
	result, err := t.check(ctx, runner.Stop, before, now, names)
	if hidden := t.changedUnseen(now, result.Inputs); err == nil && len(hidden) > 0 {
		// The baseline was checked with these as they are now, so it excused too much.
		widened := maps.Clone(now)
		maps.Copy(widened, t.Files(hidden))
		result, err = t.check(ctx, runner.Stop, before, widened, slices.Sorted(slices.Values(append(hidden, names...))))
	}
	if err != nil {
		return judgement{}, err
	}
	t.requireKnownConfig(&result, before, now)
	programs := t.ranProgram(result)
	if programs {
		now = t.withByproducts(ctx, now)
	}
	judged := judgement{Result: result, Basis: t.NewBasis(now, result.Inputs), ran: len(names) > 0}
	if len(names) > 0 && t.report(result).Passed() {
		t.savePass(question, judged, now, programs)
	}
	return judged, nil
}

// changedUnseen returns the files that the checks read, that no snapshot lists,
// and that were written during the run, such as an ignored file that a template reads.
func (t *tree) changedUnseen(now snapshot.Snapshot, inputs []string) (names []string) {
	s, top := t.storedStart(), t.Root
	if repo := t.Repo(); repo != nil {
		top = repo.Top()
	}
	for _, input := range inputs {
		name, inRepository := t.nameOf(input), strings.HasPrefix(input, top+string(filepath.Separator))
		if s == nil || !inRepository || now[name].Exists() || isToolFile(name) || snapshot.Below(name, t.Skip) {
			continue
		}
		info, err := os.Lstat(input)
		if err == nil && info.Mode().IsRegular() && filetime.Changed(info).After(s.Taken) {
			names = append(names, name)
		}
	}
	return names
}

func isToolFile(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == ".git" || slices.Contains(snapshot.Installed, part)
	})
}

func (t *tree) ranProgram(result runner.Result) bool {
	return slices.ContainsFunc(t.settings.Config.Catalog, func(check *checks.Check) bool {
		ran := func(c runner.CheckResult) bool { return c.Check == check.Name }
		return check.StartsProgram && slices.ContainsFunc(result.Checks, ran)
	})
}

// withByproducts returns the files as they are after the checks, if all that changed
// meanwhile are untracked files that no rule names, such as a test suite's report.
func (t *tree) withByproducts(ctx context.Context, checked snapshot.Snapshot) snapshot.Snapshot {
	after, err := t.disk(ctx)
	matters := func(name string) bool {
		return checked[name].Has(snapshot.Tracked) || t.rules.Names(name) || t.rules.Settings(name) ||
			snapshot.Below(name, t.Folders)
	}
	if err != nil || slices.ContainsFunc(snapshot.Differing(checked, after), matters) {
		return checked
	}
	return after
}
