package hook

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/verdict"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// The rule and class of the objection to a commit whose checks have not passed.
const commitRule, unverifiedClass = "commit_checks", "unverified"

// decideCommit runs the rules marked when: commit before a call that commits or
// opens a pull request. A failure goes back to the agent, and the person decides
// if the checks could not run.
func (s *session) decideCommit(ctx context.Context, cfg *config.Config, events []event.Event, d *decision) {
	atCommit := func(rule config.Rule) bool { return rule.When == config.Commit }
	if s.call.Kind != event.BeforeTool || d.verdict.Decision == event.Deny ||
		!slices.ContainsFunc(cfg.AfterTool, atCommit) {
		return
	}
	commit, found, changesFirst := findCommit(events, d.inputs)
	switch {
	case !found:
		return
	case changesFirst:
		d.objectToCommit(cfg, event.Deny, "this line may change files before it commits, so they cannot be checked",
			"Split it: make the changes in one call, and commit in a separate call.")
		return
	}
	s.begin(ctx, commit.Dir)
	ctx, cancel := s.allowTime(ctx, checkDeadline-cfg.Approvals.Wait.Or(0))
	defer cancel()
	work, err := s.work()
	var report verdict.Report
	var hash string
	if err == nil {
		report, hash, err = work.BeforeCommit(ctx, commit)
	}
	reports := []verdict.Report{report}
	switch {
	case err != nil:
		d.objectToCommit(cfg, event.NeedsApproval, "the checks before a commit could not run", safe(err.Error()))
	case report.Status == runner.Failed:
		d.objectToCommit(cfg, event.Deny, "the checks before a commit fail",
			lines(feedback(reports, maxFeedbackBytes, false), "Fix this, stage the fix, and make the call again."))
	case report.Status != runner.Verified && report.Status != runner.Skipped:
		d.content += hash
		d.objectToCommit(cfg, event.NeedsApproval, "the checks before a commit did not finish",
			feedback(reports, maxFeedbackBytes/2, false))
	}
}

func (d *decision) objectToCommit(cfg *config.Config, answer event.Decision, message, why string) {
	v := &d.verdict
	objection := event.Objection{
		Rule: commitRule, Class: unverifiedClass, Decision: answer, Message: message, Command: facts.NoCommand,
	}
	d.why = why
	if cfg.Mode == config.Observe {
		v.Observed, v.Unenforced = event.Stricter(v.WouldBe().Decision, answer), append(v.Unenforced, objection)
		return
	}
	if v.Decision != answer {
		v.Decision, v.Reason = answer, unverifiedClass
	}
	v.Objections, v.Grant, d.split = slices.Insert(v.Objections, 0, objection), false, answer == event.Deny
}

// findCommit returns the last commit or pull request that a call makes, and
// whether the agent wrote a command before it that may change files.
func findCommit(events []event.Event, inputs []*facts.Input) (commit verdict.Commit, found, changesFirst bool) {
	for _, e := range events {
		name := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(e.Arg("name")))
		proposes := strings.HasSuffix(name, "createpullrequest") || strings.HasSuffix(name, "createmergerequest")
		if e.Tool == event.MCP && proposes {
			return verdict.Commit{Dir: e.Cwd, PullRequest: true}, true, false
		}
	}
	for _, in := range inputs {
		var steps []verdict.Step
		foreseen, changed := true, slices.ContainsFunc(in.Paths, func(p facts.Path) bool {
			inProject := p.Zone == facts.InProject || p.Zone == facts.InWorktree
			return p.Command == facts.NoCommand && p.Access.Changes() && inProject
		})
		for _, c := range in.Commands {
			if step, stages := stagingStep(c); stages {
				steps = append(steps, step)
			} else if gitVerb(c) == "add" || gitVerb(c) == "commit" {
				foreseen = false
			}
			commits := gitVerb(c) == "commit" && !slices.Contains(c.Flags, "--dry-run")
			switch {
			case c.Help:
			case commits || opensPullRequest(c):
				commit = verdict.Commit{Dir: filepath.FromSlash(c.Cwd), PullRequest: commit.PullRequest || !commits}
				if foreseen && !changed {
					commit.Steps = slices.Clone(steps)
				}
				// A script cannot be split, so the files are judged as they are.
				found, changesFirst = true, changed && c.Script == ""
			case !c.ReadOnly && !keepsFiles(c):
				changed = true
			}
		}
	}
	return commit, found, changesFirst
}

func opensPullRequest(c facts.Command) bool {
	words := strings.Join(append([]string{c.Argv[0]}, c.Operands...), " ") + " "
	return c.Host == "" && c.Container == "" && slices.ContainsFunc(
		[]string{"gh pr create ", "gh pr new ", "glab mr create ", "glab mr new ", "hub pull-request "},
		func(start string) bool { return strings.HasPrefix(words, start) })
}

// keepsFiles reports whether a git command leaves the files of the working tree as they are.
func keepsFiles(c facts.Command) bool {
	switch gitVerb(c) {
	case "add", "branch", "commit", "config", "fetch", "push", "remote", "tag":
		return true
	case "checkout", "switch":
		// A new branch that starts here.
		last := c.Argv[max(len(c.Argv)-3, 0):]
		return len(last) == 3 && last[0] == gitVerb(c) &&
			slices.Contains([]string{"-b", "-B", "-c", "-C", "--create"}, last[1])
	}
	return false
}
