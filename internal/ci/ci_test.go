package ci_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/ci/github/githubtest"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

const (
	policyFile = ".gatepost/policy/legal.rego"
	testFile   = ".gatepost/policy/legal_test.rego"
)

func TestAChangeCannotSwitchOffItsChecks(t *testing.T) {
	f := newForge(t, "gatepost.yaml", rules+"approval_owner: {github: [owner]}\n")
	f.Commit("gatepost.yaml", noRules+"mode: observe\napproval_owner: {github: [writer]}\n", "a.txt", conflict)
	f.approve("writer")
	f.want(runner.Failed, "error gate gatepost.yaml", "error diff.clean a.txt")(f.pullRequest())
	f.approve("owner")
	f.want(runner.Failed, "warning gate gatepost.yaml", "error diff.clean a.txt")(f.pullRequest())
}

func TestAnApprovalHoldsForOneCommitAndInTheQueue(t *testing.T) {
	f := newForge(t, "gatepost.yaml", rules)
	f.Commit("gatepost.yaml", noRules, "a.txt", "a\n")
	waiting, approved := f.want(
		runner.Failed,
		"error gate gatepost.yaml",
	), f.want(
		runner.Verified,
		"warning gate gatepost.yaml",
	)
	queued := github.Event{MergeGroup: &github.MergeGroup{
		BaseSHA: f.id("main"), HeadRef: "refs/heads/gh-readonly-queue/release/pr-1/pr-7-" + f.id("main"),
	}}
	waiting(f.run(f.trialMerge(), "merge_group", queued))
	f.approve("writer")
	approved(f.pullRequest())
	approved(f.run(f.trialMerge(), "merge_group", queued))
	f.Commit("a.txt", "b\n")
	waiting(f.pullRequest())
	approved(f.run(f.checkout("topic"), "push", github.Event{Ref: "refs/heads/main", Before: f.id("main")}))

	f.api.Set(githubtest.State{Outages: 100})
	f.want(runner.Errored, "error gate gatepost.yaml")(f.pullRequest())
}

func TestADenialIsNeverApprovedAndTheNewestPolicyApplies(t *testing.T) {
	f := newForge(t, "LICENSE", "free")
	f.onMain(policyFile, policy)
	f.Git("mv", "LICENSE", "COPYING")
	f.Commit()
	f.approve("writer")
	denied := f.want(runner.Failed, "error gate LICENSE")
	denied(f.run(f.checkout("topic"), "pull_request", f.pullEvent()))
	f.Git("merge", "--quiet", "--no-edit", "main")
	denied(f.run(f.checkout("topic"), "push", github.Event{Ref: "refs/heads/main", Before: f.id("main")}))
	f.Git("rm", "--quiet", policyFile)
	f.Commit()
	f.approve("writer")
	f.want(runner.Failed, "warning gate "+policyFile, "error gate LICENSE")(f.pullRequest())
}

func TestAPolicyBehindALinkNeedsApproval(t *testing.T) {
	f := newForge(t, "shared/legal.rego", policy, testFile, "package legal_test\n")
	if err := os.Symlink("../../shared/legal.rego", f.Path(policyFile)); err != nil {
		t.Fatal(err)
	}
	f.onMain()
	f.Git("merge", "--quiet", "main")
	f.Commit("shared/legal.rego", "package off\n")
	f.want(runner.Failed, "error gate shared/legal.rego")(f.pullRequest())
}

func TestTheChangeThatFirstAddsGatepost(t *testing.T) {
	f := newForge(t, "README", "")
	f.Commit("gatepost.yaml", rules, "a.txt", "a\n")
	f.want(runner.Failed, "error gate gatepost.yaml")(f.pullRequest())
	f.approve("writer")
	f.want(runner.Verified, "warning gate gatepost.yaml")(f.pullRequest())
}

func TestABrokenBaseCanBeRepairedWithApproval(t *testing.T) {
	const owned = rules + "approval_owner: {github: owner}\n"
	for file, contents := range map[string][2]string{
		"gatepost.yaml": {owned + "mdoe: enforce\n", owned},
		policyFile:      {policy + "}", policy},
	} {
		t.Run(file, func(t *testing.T) {
			f := newForge(t, "gatepost.yaml", owned, file, contents[0])
			f.Commit("a.txt", "a\n")
			f.wantError("does not repair")(f.pullRequest())
			f.Commit(file, contents[1])
			f.approve("writer")
			f.want(runner.Failed, "error gate "+file)(f.pullRequest())
			f.approve("owner")
			f.want(runner.Verified, "warning gate "+file)(f.pullRequest())
		})
	}
}

func TestChangedSettingsMustWorkEvenWhenApproved(t *testing.T) {
	const terraformFile = "rules/tf_test.rego"
	for name, tc := range map[string]struct{ file, content, check string }{
		"configuration":  {"gatepost.yaml", "mode: enforce\nafter_tol: []\n", "settings"},
		"policy":         {policyFile, policy + "broken if no_such_function(1)\n", "settings"},
		"test":           {testFile, "package legal_test\n\ntest_fails if 1 == 2\n", "policy.test"},
		"terraform test": {terraformFile, "package tf_test\n\ntest_fails if 1 == 2\n", "policy.test"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newForge(t, policyFile, policy, "rules/tf.rego", "package tf\n\ndeny contains 1 if false\n",
				"gatepost.yaml", "after_tool: {match: {artifact: '*.tf'}, checks: [{terraform.plan: {policies: rules}}]}\n")
			f.Commit(tc.file, tc.content)
			f.approve("writer")
			f.want(runner.Failed, "warning gate "+tc.file, "error "+tc.check+" "+tc.file)(f.pullRequest())
		})
	}
}

func TestOnlyAddedCredentialsCount(t *testing.T) {
	token := func(tail string) string { return "ghp" + "_" + "Zq8xT3mKv7LpR2nWc9YhB4dFs6JgA1uE" + tail }
	f := newForge(t, "old.conf", "token = "+token("o5Ni")+"\none\ntwo\nthree\n")
	f.Git("mv", "old.conf", "moved.conf")
	f.Commit("moved.conf", "token = "+token("o5Ni")+"\none\ntwo\nfour\n")
	loggedIn := f.trialMerge()
	loggedIn.Write("left-by-an-earlier-step", token("k0Xb"))
	f.want(runner.Verified, "warning diff.clean moved.conf")(f.run(loggedIn, "pull_request", f.pullEvent()))

	f.Commit("moved.conf", "token = "+token("o5Ni")+"\none\ntwo\n"+token("k0Xb")+"\n")
	out, err := f.pullRequest()
	f.want(
		runner.Failed,
		"error gate moved.conf",
		"warning diff.clean moved.conf",
		"error diff.clean moved.conf",
	)(
		out,
		err,
	)
	if printed, _ := json.Marshal(out.Result); strings.Contains(string(printed), token("")) || out.Findings[0].Line != 4 {
		t.Errorf("want a finding on line 4 that does not quote the credential: %s", printed)
	}
}

func TestScopesAndOddNamesStopNothing(t *testing.T) {
	f := newForge(
		t,
		"gatepost.yaml",
		rules+"scopes: {draft: {write: [drafts/**]}}\n",
		"gone.txt",
		"gone\n",
		"assets/logo.png",
		"\x89PNG\x00",
	)
	f.Git("rm", "--quiet", "-r", "gone.txt", "assets")
	f.Commit(
		"~/a.txt",
		"1\n",
		"$HOME/b.txt",
		"2\n",
		"-c, \"é\"\n::error::*.txt",
		"3\n",
		".github/workflows/other.yml",
		"on: push\n",
	)
	out, err := f.pullRequest()
	f.want(runner.Verified)(out, err)
	if len(out.Decisions) != 6 {
		t.Errorf("decisions: %+v", out.Decisions)
	}
}

func TestAProjectInAMonorepo(t *testing.T) {
	const workflow = ".github/workflows/site.yml"
	f := newForge(t, "site/gatepost.yaml", rules+"before_tool: {policies: ../shared}\n", "site/LICENSE", "1",
		"shared/legal.rego", policy, workflow, "uses: example/gatepost@v1\n", "site/docs/keep", "")
	f.dir = "site/docs"
	f.Commit("other/a.txt", conflict, "site/b.txt", conflict)
	f.want(runner.Failed, "error diff.clean b.txt")(f.pullRequest())

	f.Git("rm", "--quiet", "site/gatepost.yaml")
	f.Commit(
		"site/docs/gatepost.yaml",
		noRules,
		"site/LICENSE",
		"2",
		"shared/legal.rego",
		"package off\n",
		workflow,
		"on: push\n",
	)
	f.want(runner.Failed, "error gate LICENSE", "error gate docs/gatepost.yaml", "error gate gatepost.yaml",
		"error gate ../"+workflow, "error gate ../shared/legal.rego", "error diff.clean b.txt")(f.pullRequest())
}
