package verdict

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/base/version"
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
	request := runner.Request{Env: t.env(), Config: t.settings.Config, Change: t.Change(before, now, names), Stage: stage}
	if s := t.storedStart(); s != nil {
		request.Change.Base = s.Head
	}
	if t.settings.Config.Mode != config.Observe {
		request.Approved = t.approved
	}
	return request
}

func (t *tree) check(ctx context.Context, stage runner.Stage, before, now snapshot.Snapshot, names []string) (runner.Result, error) {
	return run(ctx, t.request(stage, before, now, names))
}

func run(ctx context.Context, request runner.Request) (runner.Result, error) {
	if request.Change != nil && len(request.Change.Files) == 0 {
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
	if (result.Status == runner.Verified || result.Status == runner.Skipped) && len(names) > 0 && len(result.Unapproved) == 0 {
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
		name, err := filepath.Rel(t.Root, input)
		name = filepath.ToSlash(name)
		if err != nil || s == nil || now[name].Exists() || !strings.HasPrefix(input, top+string(filepath.Separator)) || isToolFile(name) {
			continue
		}
		if info, err := os.Lstat(input); err == nil && info.Mode().IsRegular() && filetime.Changed(info).After(s.Taken) {
			names = append(names, name)
		}
	}
	return names
}

func isToolFile(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == ".git" || slices.Contains(snapshot.Installed, part) })
}

func (t *tree) ranProgram(result runner.Result) bool {
	return slices.ContainsFunc(t.settings.Config.Catalog, func(check *checks.Check) bool {
		return check.StartsProgram && slices.ContainsFunc(result.Checks, func(c runner.CheckResult) bool { return c.Check == check.Name })
	})
}

// withByproducts returns the files as they are after the checks, if all that changed
// meanwhile are untracked files that no rule names, such as a test suite's report.
func (t *tree) withByproducts(ctx context.Context, checked snapshot.Snapshot) snapshot.Snapshot {
	after, err := t.disk(ctx)
	matters := func(name string) bool {
		return checked[name].Has(snapshot.Tracked) || t.rules.Names(name) || t.rules.Settings(name) || snapshot.Below(name, t.Folders)
	}
	if err != nil || slices.ContainsFunc(snapshot.Differing(checked, after), matters) {
		return checked
	}
	return after
}

// maxPassAge bounds the reuse of a result, as dates pass and other sites change.
const maxPassAge = time.Hour

// pass is a stored result without errors. It keeps the fields that a result's JSON leaves out.
type pass struct {
	Question  string               `json:"question"`
	Basis     snapshot.Basis       `json:"basis"`
	Ignored   *string              `json:"ignored"`
	From      time.Time            `json:"from"`
	Expires   time.Time            `json:"expires"`
	Status    runner.Status        `json:"status"`
	Checks    []runner.CheckResult `json:"checks"`
	Artifacts []runner.Artifact    `json:"artifacts"`
	Silenced  []runner.Silenced    `json:"silenced"`
}

func (t *tree) passFile() string { return filepath.Join(t.dir(), "pass.json") }

// question names all that a result depends on, other than the files that the checks read.
func (t *tree) question(before snapshot.Snapshot, changed []string) string {
	var text strings.Builder
	for _, name := range changed {
		if t.rules.Names(name) || before[name].Exists() { // The others may be byproducts.
			fmt.Fprintln(&text, name, before[name].Version())
		}
	}
	cfg, encoder := t.settings.Config, json.NewEncoder(&text)
	_ = encoder.Encode([]any{version.Version, os.Getenv("PATH"), t.env().Trusted, cfg.Mode, cfg.OwnRules, cfg.Sections()})
	for _, rule := range cfg.AfterTool {
		for _, use := range rule.Checks {
			_ = encoder.Encode([]any{use.Check.Name, use.Options}) // Options came from YAML.
		}
		rule.Checks = nil
		fmt.Fprintf(&text, "%#v\n", rule)
	}
	return shortHash(text.String())
}

func (t *tree) savePass(question string, judged judgement, now snapshot.Snapshot, programs bool) {
	p := pass{
		Question: question, Basis: judged.Basis, From: time.Now(), Expires: time.Now().Add(maxPassAge),
		Status: judged.Status, Checks: judged.Checks, Artifacts: judged.Artifacts, Silenced: judged.SilencedAt,
	}
	if !judged.Expires.IsZero() && judged.Expires.Before(p.Expires) {
		p.Expires = judged.Expires
	}
	if programs { // A program may have read any file.
		if p.Ignored = new(t.IgnoredState(now)); *p.Ignored == "" {
			return
		}
	}
	_ = store.Write(t.passFile(), p) // Without it the checks run again.
}

func (t *tree) lastPass(question string, now snapshot.Snapshot) (judgement, bool) {
	p, err := store.Read[pass](t.passFile())
	stands := err == nil && p.Question == question && time.Now().After(p.From) && time.Now().Before(p.Expires) &&
		p.Basis.HashWith(now) == p.Basis.Hash && (p.Ignored == nil || *p.Ignored == t.IgnoredState(now))
	result := runner.Result{Status: p.Status, Checks: p.Checks, Artifacts: p.Artifacts, SilencedAt: p.Silenced, Silenced: len(p.Silenced)}
	result.Inputs = p.Basis.Inputs
	return judgement{Result: result, Basis: p.Basis}, stands
}
