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

// Consent is what the person agreed to in letting a call through.
type Consent struct {
	// Paths are the absolute paths of the files that it would change by name.
	Paths []string `json:"paths,omitempty"`
	// Checks says that it would change what watches the agent.
	Checks bool `json:"checks,omitempty"`
}

// accept notes the approval of what a call made of the files that it touched.
func (t *tree) accept(consent Consent, before, now snapshot.Snapshot, touched []string) {
	var keys []string
	named := t.namesOf(consent.Paths)
	for _, name := range touched {
		if consent.Checks || snapshot.Below(name, named) {
			keys = append(keys, contentKey(name, now[name]))
		}
	}
	if consent.Checks {
		for _, change := range runner.CheckChanges(t.request(runner.Edit, before, now, touched)) {
			keys = append(keys, change.Key)
		}
	}
	t.run.Problem("note the approval", approval.Accept(t.settings.Root, keys))
}

// contentKey stands for one content of a file, or for its absence.
func contentKey(name string, file snapshot.File) string {
	return shortHash(name + "\x00" + file.Version())
}

func configKey(now snapshot.Snapshot) string {
	return contentKey(project.ConfigFile, now[project.ConfigFile])
}

// requireKnownConfig keeps a result from passing under a gatepost.yaml that has
// changed since the baseline and that the person has neither trusted nor approved.
func (t *tree) requireKnownConfig(result *runner.Result, before, now snapshot.Snapshot) {
	const name = project.ConfigFile
	observes := t.settings.Config.Mode == config.Observe
	if observes || snapshot.Same(before[name], now[name]) || t.approved(configKey(now)) {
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
		Check: runner.ConfigCheck, Status: runner.CheckSkipped,
		Reason: text + "; the person accepts it with `gatepost trust`",
	})
}
