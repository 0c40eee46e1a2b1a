package github

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// ApprovalLine is the comment that approves a commit. It takes the full id,
// because another commit can be made to share an abbreviation.
func ApprovalLine(head string) string { return "/gatepost approve " + head }

type review struct {
	User        user
	State, Body string
	CommitID    string    `json:"commit_id"`
	SubmittedAt time.Time `json:"submitted_at"`
}

// Approver returns someone entitled who has approved a pull request's head
// commit, or "". Entitled are the owners or, with none, all who can write to the
// repository.
func (c *Client) Approver(ctx context.Context, number int, head string, owners []string) (string, error) {
	reviews, err := list[review](ctx, c, c.address("pulls/%d/reviews", number))
	if err != nil {
		return "", err
	}
	if login, err := c.firstEntitled(ctx, reviewers(reviews, head), owners); login != "" || err != nil {
		return login, err
	}
	comments, err := c.comments(ctx, number)
	if err != nil {
		return "", err
	}
	return c.firstEntitled(ctx, commenters(comments, reviews, head), owners)
}

// ApproverOfCommit is [Client.Approver] for the pull requests that end at the commit.
func (c *Client) ApproverOfCommit(ctx context.Context, head string, owners []string) (string, error) {
	pulls, err := list[PullRequest](ctx, c, c.address("commits/%s/pulls", head))
	for _, pull := range pulls {
		if pull.Head.SHA != head {
			continue
		}
		if login, err := c.Approver(ctx, pull.Number, head, owners); login != "" || err != nil {
			return login, err
		}
	}
	return "", err
}

// reviewers returns those whose last word on the pull request approves head.
func reviewers(reviews []review, head string) []string {
	var logins []string
	for _, r := range reviews {
		commands := r.State == "COMMENTED" && approves(r.Body, head)
		if r.State == "APPROVED" || r.State == "CHANGES_REQUESTED" || r.State == "DISMISSED" {
			logins = slices.DeleteFunc(logins, func(login string) bool { return login == r.User.Login })
		}
		if (r.State == "APPROVED" || commands) && r.CommitID == head && head != "" {
			logins = append(logins, r.User.Login)
		}
	}
	return logins
}

// commenters returns those who approved head in a comment and have not asked
// for changes since. Edited comments do not count: any writer can edit them.
func commenters(comments []comment, reviews []review, head string) []string {
	var logins []string
	for _, c := range comments {
		withdraws := func(r review) bool {
			return r.User == c.User && r.State == "CHANGES_REQUESTED" && !r.SubmittedAt.Before(c.CreatedAt)
		}
		if approves(c.Body, head) && !c.UpdatedAt.After(c.CreatedAt) && !slices.ContainsFunc(reviews, withdraws) {
			logins = append(logins, c.User.Login)
		}
	}
	return logins
}

// approves reports whether a line of body is the [ApprovalLine], or says no more
// than "Approved COMMIT". One that is quoted or set as code, as in gatepost's own
// comment, only mentions it.
func approves(body, head string) bool {
	if head == "" || strings.HasPrefix(body, commentMark) {
		return false
	}
	approval := regexp.MustCompile(`(?i)^[/@]?(gatepost:? )?approved?:? \x60?` + regexp.QuoteMeta(head) + `\x60?\.?$`)
	fenced := false
	for line := range strings.Lines(body) {
		line = strings.Join(strings.Fields(line), " ")
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		} else if !fenced && approval.MatchString(line) {
			return true
		}
	}
	return false
}

func (c *Client) firstEntitled(ctx context.Context, logins, owners []string) (string, error) {
	slices.Sort(logins)
	for _, login := range slices.Compact(logins) {
		if entitled, err := c.entitled(ctx, login, owners); err != nil {
			return "", err
		} else if entitled {
			return login, nil
		}
	}
	return "", nil
}

func (c *Client) entitled(ctx context.Context, login string, owners []string) (bool, error) {
	if len(owners) > 0 || login == "" { // A deleted account has no login.
		return slices.ContainsFunc(owners, func(owner string) bool {
			return strings.EqualFold(strings.TrimPrefix(owner, "@"), login)
		}), nil
	}
	var access struct{ Permission string }
	_, err := c.call(ctx, http.MethodGet, c.address("collaborators/%s/permission", url.PathEscape(login)), nil, &access)
	if statusOf(err) == http.StatusNotFound {
		return false, nil
	}
	return slices.Contains([]string{"admin", "maintain", "write"}, access.Permission), err
}
