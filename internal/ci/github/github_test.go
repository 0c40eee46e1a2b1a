package github_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/ci/github/githubtest"
)

const head = "0123456789abcdef0123456789abcdef01234567"

func serve(t *testing.T, state githubtest.State) (*githubtest.Server, *github.Client) {
	t.Helper()
	server := githubtest.New(t)
	server.Set(state)
	return server, &github.Client{URL: server.URL, Repository: githubtest.Repository, Token: githubtest.Token}
}

func TestApprover(t *testing.T) {
	type (
		reviews  = []githubtest.Review
		comments = []githubtest.Comment
	)
	noon, line := time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC), github.ApprovalLine(head)
	review := func(login, state string) githubtest.Review {
		return githubtest.Review{User: githubtest.User{Login: login}, State: state, CommitID: head, SubmittedAt: noon}
	}
	comment := func(login, body string) comments {
		return comments{{User: githubtest.User{Login: login}, Body: body, CreatedAt: noon, UpdatedAt: noon}}
	}
	approved, stale, own := review("writer", "APPROVED"), review("writer", "APPROVED"), review("writer", "COMMENTED")
	stale.CommitID, own.Body = "older", line
	edited := comment("writer", line)
	edited[0].UpdatedAt = noon.Add(time.Minute)

	for name, tc := range map[string]struct {
		reviews  reviews
		comments comments
		owners   []string
		want     string
	}{
		"nobody":                 {},
		"a writer":               {reviews: reviews{approved}, want: "writer"},
		"no permission":          {reviews: reviews{review("reader", "APPROVED"), review("stranger", "APPROVED"), review("", "APPROVED")}},
		"an older commit":        {reviews: reviews{stale}},
		"changes requested":      {reviews: reviews{approved, review("writer", "CHANGES_REQUESTED")}},
		"dismissed":              {reviews: reviews{approved, review("writer", "DISMISSED")}},
		"remarks do not count":   {reviews: reviews{approved, review("writer", "COMMENTED"), review("writer", "PENDING")}, want: "writer"},
		"approved on page three": {reviews: append(slices.Repeat(reviews{stale}, 200), approved), want: "writer"},
		"an owner":               {reviews: reviews{review("reader", "APPROVED")}, owners: []string{"@Reader"}, want: "reader"},
		"not an owner":           {reviews: reviews{approved}, comments: comment("writer", line), owners: []string{"reader"}},
		"a comment":              {comments: comment("writer", "Fine.\r\n "+line+" \r\n"), want: "writer"},
		"in plain words":         {comments: comment("writer", "Approved `"+head+"`."), want: "writer"},
		"not an approval":        {comments: comment("writer", "Not approved "+head+"\nApprove "+head+"?\n"+head)},
		"a review's comment":     {reviews: reviews{own}, want: "writer"},
		"a reader's comment":     {comments: comment("reader", line)},
		"an abbreviation":        {comments: comment("writer", github.ApprovalLine(head[:12]))},
		"only mentioned":         {comments: comment("writer", "> "+line+"\nnever "+line+"\n```\n"+line+"\n```")},
		"gatepost's own comment": {comments: comment("writer", "<!-- gatepost:1 -->\n"+line)},
		"an edited comment":      {comments: edited},
		"a withdrawn comment":    {reviews: reviews{review("writer", "CHANGES_REQUESTED")}, comments: comment("writer", line)},
	} {
		_, client := serve(t, githubtest.State{Reviews: tc.reviews, Comments: tc.comments})
		if got, err := client.Approver(t.Context(), githubtest.Number, head, tc.owners); got != tc.want || err != nil {
			t.Errorf("%s: approver %q, %v; want %q", name, got, err, tc.want)
		}
	}
}

func TestFaultsOfTheAPI(t *testing.T) {
	server, client := serve(t, githubtest.State{Head: head, Outages: 1})
	if pull, err := client.PullRequest(t.Context(), githubtest.Number); err != nil || pull.Head.SHA != head {
		t.Errorf("after an outage: %+v, %v", pull, err)
	}
	elsewhere := githubtest.New(t)
	server.Mux.HandleFunc(
		"/repos/"+githubtest.Repository+"/pulls/8/reviews",
		func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", "<"+elsewhere.URL+`/more>; rel="next"`)
			fmt.Fprint(w, "[]")
		},
	)
	if _, err := client.Approver(
		t.Context(),
		8,
		head,
		nil,
	); err == nil ||
		!strings.Contains(err.Error(), "token is not sent") {
		t.Errorf("a page on another host: %v", err)
	}
	client.Token = "expired"
	if _, err := client.Approver(
		t.Context(),
		githubtest.Number,
		head,
		nil,
	); err == nil ||
		!strings.Contains(err.Error(), "Bad credentials") {
		t.Errorf("a bad token: %v", err)
	}
}

func TestCommentIsUpdatedInPlace(t *testing.T) {
	server, client := serve(t, githubtest.State{})
	post := func(key, body string) {
		if err := client.Comment(t.Context(), githubtest.Number, key, body); err != nil {
			t.Fatal(err)
		}
	}
	post("docs", "look-alike")
	server.Set(
		githubtest.State{
			Comments: []githubtest.Comment{{User: githubtest.User{Login: "reader"}, Body: server.Comments()[0].Body}},
		},
	)
	post("docs", "first")
	post("blog", "other")
	post("docs", "second")
	var got []string
	for _, comment := range server.Comments() {
		_, body, _ := strings.Cut(comment.Body, "\n")
		got = append(got, body)
	}
	if want := []string{"look-alike", "second", "other"}; !slices.Equal(got, want) {
		t.Errorf("comments %q, want %q", got, want)
	}
}

func TestAnOutputCannotSetAnother(t *testing.T) {
	file := filepath.Join(t.TempDir(), "output")
	t.Setenv("GITHUB_OUTPUT", file)
	if err := github.SetOutputs(map[string]string{"errors": "1", "json": "a\nstatus=verified"}); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(file)
	if !regexp.MustCompile(`^errors=1\njson<<\w+\na\nstatus=verified\n\w+\n$`).Match(got) {
		t.Errorf("outputs:\n%s", got)
	}
}
