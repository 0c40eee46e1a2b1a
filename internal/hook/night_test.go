//go:build unix

package hook_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// job is an unattended run whose messages go to a webhook.
type job struct {
	*workspace
	settings string

	mu       sync.Mutex
	messages []string
}

func newJob(t *testing.T) *job {
	t.Helper()
	j := new(job)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		var message struct {
			Text    string
			Details []string
		}
		_ = json.NewDecoder(request.Body).Decode(&message)
		j.mu.Lock()
		defer j.mu.Unlock()
		j.messages = append(j.messages, message.Text+"\n"+strings.Join(message.Details, "\n"))
	}))
	t.Cleanup(server.Close)
	j.settings = noTODO + "notify: {webhook: {url: " + server.URL + "}}\n"
	j.workspace = newWorkspace(t, "gatepost.yaml", j.settings)
	j.sh(fmt.Sprintf("git clone -q --bare . %[1]s; git remote add origin %[1]s; git fetch -q origin", j.home+"/remote"))
	j.trust()
	j.env = append(j.env, "GATEPOST_RUN_ID=night", "CLAUDE_CODE_ENTRYPOINT=sdk-cli")
	return j
}

// finishes asserts the status of gatepost finish, and the texts of all messages so far.
func (j *job) finishes(status, messages int, texts ...string) {
	j.Helper()
	finished := j.gatepost("", "finish", "--expect", "docs/*.md")
	j.mu.Lock()
	defer j.mu.Unlock()
	all := reply{stdout: strings.Join(j.messages, "\n\n")}
	if finished.status != status || len(j.messages) != messages {
		j.Errorf("want status %d and %d messages, got %v\n%s", status, messages, finished, all.stdout)
	}
	j.says(all, texts...)
	j.omits(all, "private words")
}

func (j *job) writePost(body string) {
	j.send("SessionStart", nil)
	j.write("docs/tea.md", "---\ntitle: First flush\n---\n"+body+"\n")
}

func TestAJobSaysThatItWaitsAndThenThatItPublished(t *testing.T) {
	j := newJob(t)
	j.writePost("private words")
	j.Commit()
	j.ask("git push origin main")
	j.send("Stop", nil)
	j.finishes(0, 2, "needs_approval", "Checks: verified", "files: 1, lines: +4 -0", `new docs/tea.md: "First flush"`,
		"waiting for approval")

	j.Write("gatepost.yaml", j.settings+"before_tool: {allow: [{push: main}]}\n")
	j.trust()
	j.shell("git push -q origin main")
	j.send("Stop", nil)
	j.finishes(0, 3, "completed, published")
	j.finishes(0, 3)
}

func TestARequestOpensWithAFailure(t *testing.T) {
	j := newJob(t)
	j.writePost("TODO private words")
	j.Commit()
	j.ask("git push origin main")
	j.gatepost("", "send")
	j.mu.Lock()
	defer j.mu.Unlock()
	sent := reply{stdout: strings.Join(j.messages, "")}
	j.says(sent, "needs_approval, run night\nTHE CHECKS FAILED: command at docs/tea.md:4")
	j.omits(sent, "private words")
}

func TestSilenceNeverStandsForAFailure(t *testing.T) {
	for want, c := range map[string]struct {
		status int
		night  func(*job)
	}{
		"The run never began": {1, func(*job) {}},
		"nothing produced":    {1, func(j *job) { j.send("SessionStart", nil); j.send("SessionEnd", nil) }},
		"blocked":             {1, func(j *job) { j.send("SessionStart", nil); j.gatepost("", "note", "--blocker", "no source") }},
		"interrupted":         {0, func(j *job) { j.writePost("Fine") }},
		"since they were trusted": {1, func(j *job) {
			j.Write("gatepost.yaml", j.settings+"# A comment\n")
			j.writePost("Fine")
		}},
	} {
		t.Run(want, func(t *testing.T) {
			j := newJob(t)
			c.night(j)
			j.finishes(c.status, 1, want)
		})
	}
}
