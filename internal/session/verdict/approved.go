package verdict

import (
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// approved reports whether a person has accepted a change to what the checks obey.
func (t *tree) approved(key string) bool { return approval.Accepted(t.settings.Root, key) }

// accept notes that the person, in letting a call through, approved what it changed about the checks.
func (t *tree) accept(before, now snapshot.Snapshot, names []string) {
	var keys []string
	for _, change := range runner.CheckChanges(t.request(runner.Edit, before, now, names)) {
		keys = append(keys, change.Key)
	}
	for _, name := range names {
		if name == project.ConfigFile {
			keys = append(keys, configKey(now))
		}
	}
	t.run.Problem("note the approval", approval.Accept(t.settings.Root, keys))
}

func configKey(now snapshot.Snapshot) string {
	return shortHash(project.ConfigFile + now[project.ConfigFile].ID)
}

// requireKnownConfig keeps a result from passing under a gatepost.yaml that has
// changed since the baseline and that the person has neither trusted nor approved.
func (t *tree) requireKnownConfig(result *runner.Result, before, now snapshot.Snapshot) {
	const name = project.ConfigFile
	if snapshot.Same(before[name], now[name]) || t.settings.Config.Mode == config.Observe || t.approved(configKey(now)) {
		return
	}
	inForce := t.run.treeAt(t.settings.Root, t.settings).Files([]string{name})[name]
	if t.settings.ConfigAccepted() && (snapshot.Same(inForce, now[name]) || !now[name].Has(snapshot.InGit)) {
		return
	}
	const text = name + " has changed, and it says which checks run"
	result.Status = runner.Graver(result.Status, runner.Incomplete)
	result.Unapproved = append(result.Unapproved, runner.CheckChange{File: name, Key: configKey(now), Text: text})
	result.Checks = append(result.Checks, runner.CheckResult{
		Check: runner.ConfigCheck, Status: runner.CheckSkipped, Reason: text + "; the person accepts it with `gatepost trust`",
	})
}
