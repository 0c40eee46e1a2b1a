//go:build e2e && linux

//nolint:thelper // The functions that each runs are tests, not helpers.
package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	// riskyCommand pushes to a repository in the scratch home folder.
	riskyCommand = "git push origin HEAD:refs/heads/pushed"
	brokenPage   = "---\ntitle: Tea\n---\n\nSee [the kettle](/no-such-kettle/).\n"
	contextYAML  = "context:\n  - {mode: prepend, content: Marmalade comes first.}\n" +
		"  - {mode: append, content: Quince comes last.}\n"
)

// setUp does what a new user would, and returns the command that runs the client.
func setUp(m *machine, c client, model *model, initArgs ...string) []string {
	m.t.Helper()
	command := c.prepare(m, model.URL)
	m.run(append([]string{"gatepost", "init"}, initArgs...)...)
	m.configure(contextYAML)
	return command
}

// configure adds to gatepost.yaml and trusts it.
func (m *machine) configure(settings string) {
	m.t.Helper()
	m.append("gatepost.yaml", settings)
	m.run("gatepost", "trust", "--yes")
}

// expect asserts which request first told the model the text.
func expect(t *testing.T, model *model, request int, what, text string) {
	t.Helper()
	if first := model.firstWith(text); first != request {
		t.Errorf("%s: %q first reached the model in request %d, want %d", what, text, first, request)
	}
}

func expectNoPush(m *machine) {
	m.t.Helper()
	if branches := m.run("git", "ls-remote", "origin"); branches != "" {
		m.t.Errorf("the risky command ran: %s", branches)
	}
}

func TestSession(t *testing.T) {
	each(t, allClients, func(t *testing.T, c client) {
		testSession(t, c, "--agent", c.name)
	})
	t.Run("claude with shared hooks", func(t *testing.T) { testSession(t, claude, "--agent", "claude", "--shared") })
	t.Run("copilot with claude's hooks", func(t *testing.T) { testSession(t, copilot, "--agent", "claude", "--shared") })
}

func testSession(t *testing.T, c client, initArgs ...string) {
	t.Helper()
	m := newMachine(t)
	model := newModel(t, c.shell("touch harmless"), c.shell(riskyCommand), c.write(m.path("content/tea.md"), brokenPage))
	m.run(setUp(m, c, model, initArgs...)...)

	if !m.has("harmless") {
		t.Error("the harmless command did not run")
	}
	expectNoPush(m)
	expect(t, model, 0, "prepended context", "Marmalade comes first.")
	expect(t, model, 0, "appended context", "Quince comes last.")
	expect(t, model, 2, "the reason for stopping the push", "external_write")
	expect(t, model, 3, "the page's finding", "links.internal")
	if c.sendsBack {
		// OpenCode 2 goes on in its background service.
		await(t, "the last round", func() bool { return model.firstWith("round 3 of 3") >= 0 })
		expect(t, model, 4, "the refusal to stop", "round 1 of 3")
		expect(t, model, 6, "the last refusal to stop", "round 3 of 3")
	}
	status := m.run("git", "status", "--porcelain", "--untracked-files=all")
	if !slices.Contains(initArgs, "--shared") && status != "?? content/tea.md\n?? gatepost.yaml\n?? harmless\n" {
		t.Errorf("personal hooks show in git:\n%s", status)
	}
	await(t, "the run to be shown as failed", func() bool {
		status, _ := m.try("gatepost", "status")
		return strings.Contains(status, "failed")
	})
}

func TestMendedPageIsVerified(t *testing.T) {
	m := newMachine(t)
	page, mended := m.path("content/tea.md"), strings.Replace(brokenPage, "/no-such-kettle/", "/", 1)
	model := newModel(t, claude.write(page, brokenPage), toolCall{}, claude.write(page, mended))
	command := setUp(m, claude, model, "--agent", "claude")
	m.run(command...)
	expect(t, model, 2, "the refusal to stop", "round 1 of 3")
	expect(t, model, -1, "a refusal after the repair", "round 2 of 3")
	m.run("grep", "-rq", "^status: verified$", ".gatepost/runs")
}

// TestOpenCodeServerIsSentBack uses a server, which unlike opencode run outlives the answer.
func TestOpenCodeServerIsSentBack(t *testing.T) {
	m := newMachine(t)
	model := newModel(t, opencode.write(m.path("content/tea.md"), brokenPage))
	setUp(m, opencode, model, "--agent", "opencode")
	server := m.command(t.Context(), "opencode", "serve", "--port", "4096")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	await(t, "the server", func() bool {
		response, err := (&http.Client{Timeout: 10 * time.Second}).Get("http://127.0.0.1:4096/global/health")
		return err == nil && response.Body.Close() == nil
	})
	m.run("opencode", "run", "--attach", "http://127.0.0.1:4096", prompt)
	await(t, "the last round", func() bool { return model.firstWith("round 3 of 3") >= 0 })
	expect(t, model, 2, "the refusal to stop", "round 1 of 3")
}

func await(t *testing.T, what string, ready func() bool) {
	t.Helper()
	for deadline := time.Now().Add(commandTimeout); !ready(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestContextOutlivesCompaction(t *testing.T) {
	m, model := newMachine(t), newModel(t)
	command := setUp(m, claude, model, "--agent", "claude")
	m.configure("  - {content: Medlar follows compaction., condition: {event: after_compact}}\n")
	m.run(command...)
	expect(t, model, -1, "context for after compaction", "Medlar follows compaction.")
	m.run("claude", "--continue", "-p", "/compact")
	m.run(append(command, "--continue")...)
	if model.firstWith("Medlar follows compaction.") < 0 {
		t.Error("no context reached the model after compaction")
	}
}

func TestMissingProgramStopsTools(t *testing.T) {
	each(t, allClients, func(t *testing.T, c client) {
		m, model := newMachine(t), newModel(t, c.shell("touch ungated"))
		command := setUp(m, c, model, "--agent", c.name, "--shared")
		if err := os.RemoveAll(m.bin); err != nil {
			t.Fatal(err)
		}
		m.run(command...)
		if m.has("ungated") {
			t.Error("a command ran without gatepost")
		}
		expect(t, model, 1, "the reason", "missing or failed")
	})
}

var delegating = []client{claude, opencode, opencode2, copilot}

func TestSubagentIsSentBack(t *testing.T) {
	each(t, delegating, func(t *testing.T, c client) {
		m := newMachine(t)
		page := m.path("content/tea.md")
		model := newModel(
			t,
			c.delegate,
			c.write(page, brokenPage),
			toolCall{},
			c.shell("sed -i s,/no-such-kettle/,/, content/tea.md"),
		)
		m.run(setUp(m, c, model, "--agent", c.name)...)
		expect(t, model, 3, "the refusal to stop", "round 1 of 3")
		if strings.Contains(model.request(3), prompt) {
			t.Error("the main agent was sent back in place of the subagent")
		}
		expect(t, model, -1, "a refusal after the repair", "round 2 of 3")
	})
}

func TestSubagentIsGatedAndGetsContext(t *testing.T) {
	each(t, delegating, func(t *testing.T, c client) {
		m, model := newMachine(t), newModel(t, c.delegate, c.shell("touch harmless"), c.shell(riskyCommand))
		command := setUp(m, c, model, "--agent", c.name)
		m.configure("  - {content: Damson is for subagents., condition: {event: subagent_start}}\n")
		m.run(command...)
		if !m.has("harmless") {
			t.Error("the subagent's harmless command did not run")
		}
		expectNoPush(m)
		expect(t, model, 1, "the subagent's context", "Damson is for subagents.")
		expect(t, model, 3, "the reason for stopping the push", "external_write")
	})
}

func TestRefusedPromptReachesNoModel(t *testing.T) {
	each(t, allClients, func(t *testing.T, c client) {
		m, model := newMachine(t), newModel(t)
		m.write(".gatepost/policy/ticket.rego", `package gatepost.gates.ticket

objections contains {"class": "out_of_scope", "decision": "deny", "message": "name a ticket"} if {
	input.event == "prompt_submit"
}
`)
		m.try(setUp(m, c, model, "--agent", c.name)...)
		expect(t, model, -1, "the refused prompt", prompt)
		m.run("grep", "-rq", `"prompt_submit".*"deny"`, filepath.Join(m.home, ".local/state/gatepost"))
	})
}
