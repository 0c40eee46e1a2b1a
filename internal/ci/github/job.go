package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
)

// tokenVariable is how the Action hands over its token.
const tokenVariable = "GATEPOST_GITHUB_TOKEN"

// Job is the workflow job that this process runs in.
type Job struct {
	// EventName is the trigger, such as pull_request.
	EventName string
	Event     Event
	// Protected says that the pushed branch or tag has protection rules.
	Protected bool
	// Files is the address under which the checked-out commit's files are shown.
	Files string
	API   *Client
}

// Event holds what gatepost needs of the payloads of all triggers.
type Event struct {
	PullRequest *PullRequest `json:"pull_request"`
	MergeGroup  *MergeGroup  `json:"merge_group"`
	// Ref, Before, Forced and Deleted describe a push.
	Ref        string `json:"ref"`
	Before     string `json:"before"`
	Forced     bool   `json:"forced"`
	Deleted    bool   `json:"deleted"`
	Number     int    `json:"number"`
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
}

// PullRequest is a pull request, as events and the API describe one.
type PullRequest struct {
	Number     int
	Base, Head struct{ Ref, SHA string }
}

// MergeGroup is an entry of a merge queue.
type MergeGroup struct {
	BaseSHA string `json:"base_sha"`
	HeadSHA string `json:"head_sha"`
	HeadRef string `json:"head_ref"`
}

// Number returns the pull request that the entry merges, or 0. Only the name
// of its branch tells: gh-readonly-queue/main/pr-12-SHA.
func (g *MergeGroup) Number() int {
	rest, _ := strings.CutPrefix(path.Base(g.HeadRef), "pr-")
	digits, _, _ := strings.Cut(rest, "-")
	number, _ := strconv.Atoi(digits)
	return number
}

// InActions reports whether this process is a step of a workflow.
func InActions() bool {
	return os.Getenv("GITHUB_ACTIONS") == "true" || os.Getenv("GITHUB_EVENT_NAME") != ""
}

// CurrentJob returns nil outside GitHub Actions. Otherwise it returns a job,
// even beside an error, so that the error can be reported. It takes the Action's
// token out of the environment, which the project's programs inherit.
func CurrentJob() (*Job, error) {
	if !InActions() {
		return nil, nil
	}
	name, repository := os.Getenv("GITHUB_EVENT_NAME"), os.Getenv("GITHUB_REPOSITORY")
	job := &Job{EventName: name, API: &Client{
		URL:        strings.TrimSuffix(cmp.Or(os.Getenv("GITHUB_API_URL"), "https://api.github.com"), "/"),
		Repository: repository,
		Token:      cmp.Or(os.Getenv(tokenVariable), os.Getenv("GITHUB_TOKEN")),
	}}
	job.Event.Ref, job.Protected = os.Getenv("GITHUB_REF"), os.Getenv("GITHUB_REF_PROTECTED") == "true"
	_ = os.Unsetenv(tokenVariable)
	if server, commit := os.Getenv("GITHUB_SERVER_URL"), os.Getenv("GITHUB_SHA"); server != "" && commit != "" {
		job.Files = server + "/" + repository + "/blob/" + commit
	}
	file := os.Getenv("GITHUB_EVENT_PATH")
	if file == "" {
		return job, nil
	}
	payload, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(payload, &job.Event)
	}
	if err != nil {
		return job, fmt.Errorf("read the %s event: %w", name, err)
	}
	if pull := job.Event.PullRequest; pull != nil {
		pull.Number = cmp.Or(pull.Number, job.Event.Number)
	}
	return job, nil
}
