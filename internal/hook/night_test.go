//go:build unix

package hook_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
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

func (j *job) begin() {
	j.send("SessionStart", nil)
	j.send("UserPromptSubmit", object{"prompt": "Publish today's article."})
}

func (j *job) end() {
	j.send("Stop", nil)
	j.send("SessionEnd", nil)
}

func (j *job) writePost(body string) {
	j.begin()
	j.write("docs/tea.md", "---\ntitle: First flush\n---\n"+body+"\n")
}

// allowPushes adds an exception for pushes to main.
func (j *job) allowPushes() {
	j.Commit("gatepost.yaml", j.settings+"before_tool: {allow: [{push: main}]}\n")
	j.sh("git push -q origin main")
	j.trust()
}

func TestAJobSaysThatItWaitsAndThenThatItPublished(t *testing.T) {
	j := newJob(t)
	j.writePost("private words")
	j.Commit()
	j.ask("git push -q origin main")
	j.end()
	j.finishes(0, 2, "needs_approval", "Checks: verified", "files: 1, lines: +4 -0", `new docs/tea.md: "First flush"`,
		"waiting for approval", "Nothing has gone out")

	j.answerAtTerminal("approve", "night")
	for _, j.session = range []string{"rerun", "third"} {
		j.begin()
		if j.session == "rerun" {
			j.shell("git push -q origin main")
		} else {
			j.says(j.ask("git push -q origin main"), "already done")
		}
		j.end()
		j.finishes(0, 3, "completed, published")
	}
}

func TestARequestOpensWithAFailure(t *testing.T) {
	j := newJob(t)
	j.allowPushes()
	j.writePost("TODO private words")
	j.Commit()
	j.ask("git push origin main")
	j.finishes(1, 2, "needs_approval, run night\nTHE CHECKS FAILED: command at docs/tea.md:4", "failed, run night")
}

func TestSilenceNeverStandsForAFailure(t *testing.T) {
	for name, c := range map[string]struct {
		night    func(*job)
		messages int
		want     []string
	}{
		"the client dies first": {func(*job) {}, 1, []string{"failed", "never began"}},
		"nothing is written":    {func(j *job) { j.begin(); j.end() }, 1, []string{"nothing produced"}},
		"a blocker is noted": {func(j *job) {
			j.begin()
			j.gatepost("", "note", "--blocker", "no source")
			j.end()
		}, 1, []string{"blocked", "no source"}},
		"the agent is killed": {func(j *job) { j.writePost("Fine") }, 1, []string{"failed", "middle of its turn"}},
		"the client ends without a turn's end": {func(j *job) {
			j.writePost("Fine")
			j.send("SessionEnd", nil)
		}, 1, []string{"failed", "middle of its turn"}},
		"trust has lapsed": {func(j *job) {
			j.Write("gatepost.yaml", j.settings+"# A comment\n")
			j.writePost("Fine")
			j.end()
		}, 1, []string{"failed", "since they were trusted"}},
		"the settings are broken": {func(j *job) {
			j.Write("gatepost.yaml", j.settings+"notfiy: {}\n")
			j.begin()
			j.ask("ls")
			j.end()
		}, 1, []string{"failed", "settings cannot be read"}},
		"the push is rejected": {func(j *job) {
			j.writePost("Fine")
			j.Commit()
			j.ask("git push origin main")
			j.answerAtTerminal("reject", "night")
			j.end()
		}, 2, []string{"blocked", "Stopped, and not tried again: git push origin main"}},
		"the last write fails": {func(j *job) {
			j.allowPushes()
			j.writePost("Fine")
			j.Commit()
			j.shell("git push -q origin main")
			j.sh("git remote add mirror " + j.home + "/missing")
			j.shell("git push -q mirror main")
			j.end()
		}, 1, []string{"failed, published", "Failed outside: git push -q mirror main"}},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t)
			c.night(j)
			j.finishes(1, c.messages, c.want...)
		})
	}
}

func TestAnotherProjectsRunDoesNotPassForTheJobs(t *testing.T) {
	j := newJob(t)
	j.writePost("Fine")
	j.end()
	other := filepath.Join(j.home, "other")
	j.sh("git clone -q . " + other)
	finished := j.gatepost("", "-C", other, "finish", "--expect", "docs/*.md")
	if j.says(finished, "the id belongs to"); finished.status != 1 {
		t.Errorf("got %v", finished)
	}
}

func TestAnEarlierRunDoesNotPassForTheJobs(t *testing.T) {
	j := newJob(t)
	j.env = nil
	j.writePost("Fine")
	j.end()
	j.finishes(0, 1, "completed")
	j.sh(fmt.Sprintf("find %q -exec touch -t 202001010000 {} +", j.stateDir()))
	j.finishes(1, 2, "completed", "never began")
}
