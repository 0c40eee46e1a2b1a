package ci

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/ci/github"
)

// Kind says what a run is about.
type Kind int

const (
	// Local is a run that no forge describes.
	Local Kind = iota
	// Proposal is a change that waits to be merged.
	Proposal
	// Push is a change that has landed, on the default branch or a protected one.
	Push
	// Branch is a push to any other branch or tag. All of it is compared with the
	// default branch, so that no push can set the rules for the next.
	Branch
	// Whole is a scheduled or manual run, which has no change.
	Whole
)

// Trigger is what the forge says about the run. The zero value is a local run.
type Trigger struct {
	Kind Kind
	// Base is the commit or branch that the change goes onto, if that is known.
	Base string
	// BaseIsAncestor spares a shallow clone the search for a merge base.
	BaseIsAncestor bool
	// Head is the proposed commit, which approvals name.
	Head          string
	DefaultBranch string
	// MayFetch allows commits that the clone lacks to be fetched from origin.
	MayFetch bool
	// MustFetch says that the clone may be left from an earlier job, so that its
	// copy of a branch cannot stand in when the fetch fails.
	MustFetch bool

	// Approver returns one of the owners who approved the change, or "".
	Approver func(ctx context.Context, head string, owners []string) (string, error)
	// HowToApprove tells the person what Approver looks for, and ApprovalLine
	// is a comment that they can copy.
	HowToApprove, ApprovalLine string
}

// Detect describes the run from the environment. job is nil outside GitHub.
func Detect(job *github.Job) (Trigger, error) {
	switch {
	case job != nil && job.EventName != "":
		return onGitHub(job)
	case os.Getenv("GITLAB_CI") != "":
		return onGitLab(), nil
	}
	return Trigger{}, nil
}

func onGitHub(job *github.Job) (Trigger, error) {
	event := job.Event
	t := Trigger{Kind: Whole, DefaultBranch: event.Repository.DefaultBranch, MayFetch: true}
	switch pull, group := event.PullRequest, event.MergeGroup; {
	case job.EventName == "pull_request_target":
		return t, errors.New("pull_request_target would build a stranger's files with this repository's secrets; " +
			"use pull_request")
	case strings.HasPrefix(job.EventName, "pull_request"):
		pull = cmp.Or(pull, new(github.PullRequest))
		t.Kind, t.Head = Proposal, pull.Head.SHA
		t.Base = cmp.Or(pull.Base.SHA, onOrigin(cmp.Or(pull.Base.Ref, os.Getenv("GITHUB_BASE_REF"))))
		if t.Head == "" {
			break // Nothing can have been approved.
		}
		t.ApprovalLine = github.ApprovalLine(t.Head)
		t.HowToApprove = "have an approval owner approve the pull request or comment `" + t.ApprovalLine +
			"`, then run this job again"
		t.Approver = func(ctx context.Context, _ string, owners []string) (string, error) {
			return job.API.Approver(ctx, pull.Number, pull.Head.SHA, owners)
		}
	case job.EventName == "merge_group":
		group = cmp.Or(group, new(github.MergeGroup))
		t.Kind, t.Base, t.BaseIsAncestor, t.Head = Proposal, group.BaseSHA, true, group.HeadSHA
		t.HowToApprove = "have an approval owner approve the pull request before it is queued"
		t.Approver = func(ctx context.Context, _ string, owners []string) (string, error) {
			pull, err := job.API.PullRequest(ctx, group.Number())
			if err != nil {
				return "", err
			}
			return job.API.Approver(ctx, pull.Number, pull.Head.SHA, owners)
		}
	case job.EventName == "push" && !event.Deleted && !t.hasLanded(event.Ref, job.Protected):
		t.Kind = Branch
		t.HowToApprove = "open a pull request, have an approval owner approve it, then run this job again"
		t.Approver = job.API.ApproverOfCommit
	case job.EventName == "push" && !event.Deleted:
		t.Kind = Push
		if !event.Forced {
			t.Base = git.UnlessZero(event.Before)
		}
	}
	return t, nil
}

func onGitLab() Trigger {
	t := Trigger{Kind: Whole, DefaultBranch: os.Getenv("CI_DEFAULT_BRANCH"), MayFetch: true, MustFetch: true}
	if target := os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"); target != "" {
		t.Kind, t.Base = Proposal, cmp.Or(os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), onOrigin(target))
		t.Head = cmp.Or(os.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), os.Getenv("CI_COMMIT_SHA"))
	} else if os.Getenv("CI_PIPELINE_SOURCE") == "push" {
		t.Kind = Branch
		if t.hasLanded("refs/heads/"+os.Getenv("CI_COMMIT_BRANCH"), os.Getenv("CI_COMMIT_REF_PROTECTED") == "true") {
			t.Kind, t.Base = Push, git.UnlessZero(os.Getenv("CI_COMMIT_BEFORE_SHA"))
		}
	}
	return t
}

// hasLanded reports whether a push to the ref has passed the project's review.
func (t Trigger) hasLanded(ref string, protected bool) bool {
	return protected || ref == "refs/heads/"+cmp.Or(t.DefaultBranch, "main")
}

// TrustCheckout lets git, in this process and those that it starts, work in a
// checkout that another user owns, as in a container job. A job runs the
// checkout's code anyway.
func TrustCheckout() {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for name, value := range map[string]string{
		"GIT_CONFIG_KEY_" + strconv.Itoa(count):   "safe.directory",
		"GIT_CONFIG_VALUE_" + strconv.Itoa(count): "*",
		"GIT_CONFIG_COUNT":                        strconv.Itoa(count + 1),
	} {
		_ = os.Setenv(name, value) // Only a malformed name fails.
	}
}

const originPrefix = "refs/remotes/origin/"

func onOrigin(branch string) string {
	if branch == "" {
		return ""
	}
	return originPrefix + branch
}
