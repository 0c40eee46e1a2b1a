package ci_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/ci"
	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/ci/github/githubtest"
	"github.com/gatepost/gatepost/internal/testutil/gittest"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

const (
	rules    = "after_tool:\n  - match: {artifact: '**/*.txt'}\n    checks: [diff.clean]\n"
	noRules  = "after_tool: []\n"
	conflict = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"
	policy   = `package gatepost.gates.legal

objections contains {"class": "out_of_scope", "decision": "deny", "message": "ask the lawyers"} if {
	some file in input.paths
	endswith(file.path, "LICENSE")
}
`
)

// forge is a repository on a pretended GitHub, with a pull request from topic to main.
type forge struct {
	*gittest.Repo
	t   *testing.T
	api *githubtest.Server
	// dir is the working folder within a checkout.
	dir string
}

// newForge commits files to main, and leaves the branch topic checked out.
func newForge(t *testing.T, files ...string) *forge {
	t.Helper()
	t.Parallel()
	f := &forge{Repo: gittest.New(t), t: t, api: githubtest.New(t)}
	f.Commit(files...)
	f.Git("switch", "--quiet", "--create", "topic")
	return f
}

func (f *forge) id(ref string) string { return f.Git("rev-parse", ref) }

// onMain commits to main behind the topic's back.
func (f *forge) onMain(files ...string) {
	f.Git("switch", "--quiet", "main")
	f.Commit(files...)
	f.Git("switch", "--quiet", "topic")
}

// checkout fetches one commit, as actions/checkout does.
func (f *forge) checkout(branch string) *gittest.Repo {
	return f.Clone("--depth=1", "--branch="+branch)
}

// trialMerge checks out what GitHub tests for a pull request.
func (f *forge) trialMerge() *gittest.Repo {
	f.Git("switch", "--quiet", "--force-create", "merge", "main")
	f.Git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
	f.Git("switch", "--quiet", "topic")
	return f.checkout("merge")
}

func (f *forge) pullEvent() github.Event {
	pull := &github.PullRequest{Number: githubtest.Number}
	pull.Base.SHA, pull.Head.SHA = f.id("main"), f.id("topic")
	return github.Event{PullRequest: pull}
}

func (f *forge) approve(login string) {
	head := f.id("topic")
	f.api.Set(
		githubtest.State{
			Head:    head,
			Reviews: []githubtest.Review{{User: githubtest.User{Login: login}, State: "APPROVED", CommitID: head}},
		},
	)
}

func (f *forge) run(checkout *gittest.Repo, name string, event github.Event) (*ci.Outcome, error) {
	event.Repository.DefaultBranch = "main"
	api := &github.Client{URL: f.api.URL, Repository: githubtest.Repository, Token: githubtest.Token}
	trigger, err := ci.Detect(&github.Job{EventName: name, Event: event, API: api})
	if err != nil {
		return nil, err
	}
	env := checks.Env{Trusted: true, Offline: true, CacheDir: f.t.TempDir()}
	return ci.Run(
		f.t.Context(),
		ci.Request{Dir: checkout.Path(f.dir), Trigger: trigger, Catalog: builtin.All(), Checks: runner.Request{Env: env}},
	)
}

func (f *forge) pullRequest() (*ci.Outcome, error) {
	return f.run(f.trialMerge(), "pull_request", f.pullEvent())
}

// want returns an assertion of the status and of the findings, each written as
// "severity check file". A run of equal ones counts once.
func (f *forge) want(status runner.Status, findings ...string) func(*ci.Outcome, error) {
	return func(out *ci.Outcome, err error) {
		f.t.Helper()
		if err != nil {
			f.t.Fatal(err)
		}
		var got []string
		for _, finding := range out.Findings {
			if line := fmt.Sprint(
				finding.Severity,
				" ",
				finding.Check,
				" ",
				finding.File,
			); finding.Check != runner.ConfigCheck &&
				(got == nil || got[len(got)-1] != line) {
				got = append(got, line)
			}
		}
		if diff := cmp.Diff(findings, got); diff != "" || out.Status != status {
			f.t.Errorf("status %s, want %s; findings (-want +got):\n%s\n%+v", out.Status, status, diff, out.Result)
		}
	}
}

func (f *forge) wantError(part string) func(*ci.Outcome, error) {
	return func(out *ci.Outcome, err error) {
		f.t.Helper()
		if err == nil || !strings.Contains(err.Error(), part) {
			f.t.Errorf("got %v and %+v, want an error with %q", err, out, part)
		}
	}
}
