package ci_test

import (
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/ci"
	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// diverged has a fault that is old, one that main gained later, and one that topic adds.
func diverged(t *testing.T) *forge {
	t.Helper()
	f := newForge(t, "gatepost.yaml", rules, "old.txt", conflict)
	f.Commit("new.txt", conflict)
	f.Commit("fine.txt", "fine\n")
	f.onMain("later.txt", conflict)
	return f
}

func TestShallowPullRequestSeesOnlyItsOwnChange(t *testing.T) {
	f := diverged(t)
	ownFault := f.want(runner.Failed, "error diff.clean new.txt")
	stale := f.pullEvent()
	stale.PullRequest.Base.SHA = f.id("main~")
	ownFault(f.run(f.trialMerge(), "pull_request", stale))
	ownFault(f.run(f.trialMerge(), "pull_request_review", f.pullEvent()))
	ownFault(f.run(f.checkout("topic"), "pull_request", f.pullEvent()))
}

func TestUnknownChangeIsNeverAPass(t *testing.T) {
	f := diverged(t)
	cutOff := f.trialMerge()
	cutOff.Git("remote", "remove", "origin")
	f.wantError("cannot find the base")(f.run(cutOff, "pull_request", f.pullEvent()))
	f.wantError("holds none of the change")(f.run(f.checkout("main"), "pull_request", f.pullEvent()))
	f.wantError("--base")(f.run(f.checkout("topic"), "merge_group", github.Event{}))
	f.wantError("use pull_request")(f.run(f.checkout("topic"), "pull_request_target", f.pullEvent()))
	f.wantError("no git repository")(ci.Run(t.Context(), ci.Request{Dir: t.TempDir()}))
	f.wantError("cannot find the base")(ci.Run(t.Context(), ci.Request{Dir: f.Dir, Base: "mian"}))
}

func TestPush(t *testing.T) {
	f := diverged(t)
	ownFault, zeros := f.want(runner.Failed, "error diff.clean new.txt"), strings.Repeat("0", 40)
	f.want(
		runner.Verified,
	)(
		f.run(f.checkout("topic"), "push", github.Event{Ref: "refs/heads/main", Before: f.id("topic~")}),
	)
	ownFault(f.run(f.checkout("topic"), "push", github.Event{Ref: "refs/heads/main", Before: zeros}))
	ownFault(
		f.run(f.checkout("topic"), "push", github.Event{Ref: "refs/heads/main", Before: f.id("topic~"), Forced: true}),
	)
	ownFault(f.run(f.checkout("topic"), "push", github.Event{Ref: "refs/heads/main", Before: strings.Repeat("1", 40)}))

	cutOff := f.Clone("--branch=main")
	cutOff.Git("checkout", "--quiet", "topic")
	cutOff.Git("remote", "remove", "origin")
	ownFault(f.run(cutOff, "push", github.Event{Ref: "refs/heads/main", Before: zeros}))
}

func TestRunsWithNoChangeCheckEverything(t *testing.T) {
	f := diverged(t)
	everything := f.want(runner.Failed, "error diff.clean later.txt", "error diff.clean old.txt")
	everything(f.run(f.checkout("main"), "schedule", github.Event{}))
	everything(f.run(f.checkout("main"), "workflow_dispatch", github.Event{}))
	everything(f.run(f.checkout("main"), "push", github.Event{Ref: "refs/heads/main", Before: strings.Repeat("0", 40)}))
	everything(
		f.run(f.checkout("main"), "push", github.Event{Ref: "refs/heads/main", Before: f.id("topic"), Forced: true}),
	)
	everything(ci.Run(t.Context(), ci.Request{Dir: f.checkout("main").Dir, Catalog: builtin.All()}))
	everything(
		ci.Run(
			t.Context(),
			ci.Request{Dir: f.checkout("main").Dir, Catalog: builtin.All(), Base: "main", Trigger: ci.Trigger{Kind: ci.Push}},
		),
	)
}

func TestACompleteCloneStaysComplete(t *testing.T) {
	f := diverged(t)
	checkout := f.Clone("--single-branch", "--branch=topic")
	f.want(runner.Failed, "error diff.clean new.txt")(f.run(checkout, "pull_request", f.pullEvent()))
	if checkout.Git("rev-parse", "--is-shallow-repository") != "false" {
		t.Error("the clone became shallow")
	}
}

func TestAFeatureBranchCannotSetItsOwnRules(t *testing.T) {
	f := newForge(t, "gatepost.yaml", rules)
	f.Commit("gatepost.yaml", "mode: observe\n"+noRules)
	f.Commit("new.txt", conflict)
	push := github.Event{Ref: "refs/heads/topic", Before: f.id("topic~")}
	out, err := f.run(f.checkout("topic"), "push", push)
	f.want(runner.Failed, "error gate gatepost.yaml", "error diff.clean new.txt")(out, err)
	if out.Observe {
		t.Error("the branch's own mode applies")
	}
	f.approve("writer")
	f.want(
		runner.Failed,
		"warning gate gatepost.yaml",
		"error diff.clean new.txt",
	)(
		f.run(f.checkout("topic"), "push", push),
	)

	trigger, err := ci.Detect(&github.Job{EventName: "push", Event: push, Protected: true})
	if err != nil || trigger.Kind != ci.Push {
		t.Errorf("a push to a protected branch is %v, %v", trigger.Kind, err)
	}
}

func TestAReusedCloneFetchesItsBase(t *testing.T) {
	f := newForge(t, "gatepost.yaml", noRules)
	f.Commit("new.txt", conflict)
	reused := f.Clone("--branch=topic")
	f.onMain("gatepost.yaml", rules)
	run := func() (*ci.Outcome, error) {
		trigger := ci.Trigger{Kind: ci.Branch, DefaultBranch: "main", MayFetch: true, MustFetch: true}
		return ci.Run(t.Context(), ci.Request{Dir: reused.Dir, Catalog: builtin.All(), Trigger: trigger})
	}
	f.want(runner.Failed, "error diff.clean new.txt")(run())
	reused.Git("remote", "set-url", "origin", reused.Path("gone"))
	f.wantError("cannot find the base")(run())
}
