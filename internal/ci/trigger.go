package ci

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/gatepost/gatepost/internal/ci/github"
)

// Kind says what a run is about.
type Kind int

const (
	// Local is a run that no forge describes.
	Local Kind = iota
	// Proposal is a change that waits to be merged.
	Proposal
	// Push is a change that has landed.
	Push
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

	// Approver returns one of the owners who approved the change, or "".
	Approver func(ctx context.Context, owners []string) (string, error)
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
		return t, errors.New("pull_request_target would build a stranger's files with this repository's secrets; use pull_request")
	case strings.HasPrefix(job.EventName, "pull_request"):
		pull = cmp.Or(pull, new(github.PullRequest))
		t.Kind, t.Head = Proposal, pull.Head.SHA
		t.Base = cmp.Or(pull.Base.SHA, onOrigin(cmp.Or(pull.Base.Ref, os.Getenv("GITHUB_BASE_REF"))))
		if t.Head == "" {
			break // Nothing can have been approved.
		}
		t.ApprovalLine = github.ApprovalLine(t.Head)
		t.HowToApprove = "have an approval owner approve the pull request or comment `" + t.ApprovalLine + "`, then run this job again"
		t.Approver = func(ctx context.Context, owners []string) (string, error) {
			return job.API.Approver(ctx, pull.Number, pull.Head.SHA, owners)
		}
	case job.EventName == "merge_group":
		group = cmp.Or(group, new(github.MergeGroup))
		t.Kind, t.Base, t.BaseIsAncestor, t.Head = Proposal, group.BaseSHA, true, group.HeadSHA
		t.HowToApprove = "have an approval owner approve the pull request before it is queued"
		t.Approver = func(ctx context.Context, owners []string) (string, error) {
			pull, err := job.API.PullRequest(ctx, group.Number())
			if err != nil {
				return "", err
			}
			return job.API.Approver(ctx, pull.Number, pull.Head.SHA, owners)
		}
	case job.EventName == "push" && !event.Deleted:
		t.Kind = Push
		if !event.Forced {
			t.Base = unlessZero(event.Before)
		}
	}
	return t, nil
}

func onGitLab() Trigger {
	t := Trigger{Kind: Whole, DefaultBranch: os.Getenv("CI_DEFAULT_BRANCH"), MayFetch: true}
	if target := os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"); target != "" {
		t.Kind, t.Base = Proposal, cmp.Or(os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), onOrigin(target))
		t.Head = cmp.Or(os.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), os.Getenv("CI_COMMIT_SHA"))
	} else if os.Getenv("CI_PIPELINE_SOURCE") == "push" {
		t.Kind, t.Base = Push, unlessZero(os.Getenv("CI_COMMIT_BEFORE_SHA"))
	}
	return t
}

const originPrefix = "refs/remotes/origin/"

func onOrigin(branch string) string {
	if branch == "" {
		return ""
	}
	return originPrefix + branch
}

// unlessZero drops the id of zeros that stands for no commit.
func unlessZero(commit string) string {
	if strings.Trim(commit, "0") == "" {
		return ""
	}
	return commit
}
