package verdict

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// maxVersions bounds the earlier contents of files that one push may hold.
const maxVersions = 10_000

// gateCommits puts the files that commits change to the gate, as ci does, and fails the
// result for its objections. Start holds the files as they were when the run began.
func (t *tree) gateCommits(ctx context.Context, c commits, base, start snapshot.Snapshot, result *runner.Result) error {
	cfg := *t.settings.Config
	cfg.Scopes = nil // They limit a run, and commits belong to none.
	g, err := gate.New(gate.Options{Root: t.settings.Root, Config: &cfg})
	if err != nil {
		return err
	}
	names, accepted := snapshot.Differing(base, c.files), map[string]bool{project.ConfigFile: true}
	for _, change := range runner.CheckChanges(t.request(runner.Stop, base, c.files, names)) {
		accepted[change.File] = t.approved(change.Key)
	}
	var findings []checks.Finding
	for _, name := range names {
		objections, err := t.objections(ctx, g, name, base[name], c.files[name])
		if err != nil {
			return err
		}
		// Changes to the checks have approvals of their own, and the person may have set gatepost up before the run.
		settled := accepted[name] || t.rules.Settings(name) || snapshot.Same(start[name], c.files[name])
		for _, o := range objections {
			if o.Class != event.Tamper || !settled {
				findings = append(findings, objectionFinding(name, o, ""))
			}
		}
	}
	earlier, err := t.earlierCredentials(ctx, g, c, base)
	if findings = append(findings, earlier...); len(findings) > 0 {
		result.Status, result.Findings = runner.Failed, append(findings, result.Findings...)
		result.Checks = append(result.Checks, runner.CheckResult{Check: runner.GateCheck, Status: runner.CheckFailed})
	}
	return err
}

// earlierCredentials finds the credentials that only the commits before the last one hold.
func (t *tree) earlierCredentials(
	ctx context.Context, g *gate.Gate, c commits, base snapshot.Snapshot,
) (findings []checks.Finding, err error) {
	if c.commit == "" {
		return nil, nil
	}
	versions, err := t.Repo().Versions(ctx, c.base, c.commit)
	if err != nil {
		return nil, err
	}
	count := 0
	for _, version := range versions {
		if version.ID == c.files[version.Name].ID || version.IsLink() || version.IsSubmodule() {
			continue
		}
		if count++; count > maxVersions {
			return nil, fmt.Errorf("they hold more than the limit of %d earlier versions of files", maxVersions)
		}
		file := snapshot.File{ID: version.ID, Traits: snapshot.InGit}
		objections, err := t.objections(ctx, g, version.Name, base[version.Name], file)
		if err != nil {
			return nil, err
		}
		for _, o := range objections {
			if o.Class == event.SecretAccess {
				o.Fix = "take it out of that commit, since a later one does not remove it from the history"
				findings = append(findings, objectionFinding(version.Name, o, "in an earlier commit, "))
			}
		}
	}
	return findings, nil
}

// objections returns what the gate has against a file's change, unless the person let that very content be written.
func (t *tree) objections(
	ctx context.Context, g *gate.Gate, name string, was, is snapshot.File,
) ([]event.Objection, error) {
	if t.approved(contentKey(name, is)) {
		return nil, nil
	}
	change := gate.Change{Path: filepath.Join(t.settings.Root, filepath.FromSlash(name)), Deleted: !is.Exists()}
	// A file that cannot be read is judged by its name.
	if is.Has(snapshot.InGit) && !is.Has(snapshot.Link) {
		change.After, _ = t.Content(is)
	} else if is.Exists() && !is.Has(snapshot.Link) {
		change.After, _ = (&checks.Tree{Env: checks.Env{Root: t.Root}}).ReadFile(name)
	}
	if len(change.After) > checks.MaxFileBytes {
		change.After = nil
	} else if was.Exists() {
		change.Before, _ = t.Content(was)
	}
	verdict, _ := g.DecideChange(ctx, change, time.Now())
	if verdict.Error != "" {
		return nil, fmt.Errorf("the gate could not decide on %s: %s", name, verdict.Error)
	}
	return verdict.Objections, nil
}

func objectionFinding(name string, o event.Objection, where string) checks.Finding {
	return checks.Finding{
		Check: runner.GateCheck, Rule: o.Rule, Severity: checks.Error, File: name,
		Message: where + secret.Redact(o.Message), Help: secret.Redact(o.Fix),
	}
}
