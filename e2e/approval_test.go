//go:build e2e && linux

//nolint:thelper // The functions that each runs are tests, not helpers.
package e2e

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// terminal is a client that runs in a pseudo-terminal.
type terminal struct {
	keys io.Writer
	mu   sync.Mutex
	seen bytes.Buffer
}

func (m *machine) inTerminal(commandLine string) *terminal {
	m.t.Helper()
	term := new(terminal)
	script := m.command(
		m.t.Context(),
		"script",
		"--quiet",
		"--command",
		"stty rows 40 cols 140; "+commandLine,
		"/dev/null",
	)
	script.Stdout = term
	var err error
	if term.keys, err = script.StdinPipe(); errors.Join(err, script.Start()) != nil {
		m.t.Fatal("script did not start")
	}
	m.t.Cleanup(func() {
		if _ = script.Wait(); m.t.Failed() {
			m.t.Logf("the terminal showed: %s", term.text())
		}
	})
	return term
}

func (term *terminal) Write(output []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.seen.Write(output)
}

// text leaves out spaces, for which clients move the cursor.
func (term *terminal) text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return regexp.MustCompile(`\x1b\[[0-9;?<>=]*[a-zA-Z]| `).ReplaceAllString(term.seen.String(), "")
}

func (term *terminal) shows(text string) bool {
	return strings.Contains(term.text(), strings.ReplaceAll(text, " ", ""))
}

func (m *machine) pushed() bool { return m.run("git", "ls-remote", "origin") != "" }

// TestAskWaitsForThePerson uses the modes in which a client asks nothing of its own accord.
func TestAskWaitsForThePerson(t *testing.T) {
	for commandLine, c := range map[string]client{
		"claude go --permission-mode auto":              claude,
		"claude go --permission-mode bypassPermissions": claude,
		"copilot --interactive go --yolo":               copilot,
	} {
		t.Run(commandLine, func(t *testing.T) {
			m, model := newMachine(t), newModel(t, c.shell(riskyCommand))
			setUp(m, c, model, "--agent", c.name)
			term := m.inTerminal(commandLine)
			await(t, "the prompt", func() bool { return term.shows("Do you want to") && term.shows("external_write") })
			m.run("sleep", "3") // A client that answers for the person does so at once.
			expectNoPush(m)
			await(t, "the push", func() bool {
				_, _ = io.WriteString(term.keys, "\r")
				return m.pushed()
			})
		})
	}
}

// TestNoModeApprovesForThePerson uses the modes in which a client answers its own prompts.
func TestNoModeApprovesForThePerson(t *testing.T) {
	for commandLine, c := range map[string]client{
		"claude --print go --permission-mode auto":                claude,
		"claude --print go --permission-mode bypassPermissions":   claude,
		"claude go --permission-mode dontAsk --allowedTools Bash": claude,
		"copilot --prompt go --yolo --autopilot":                  copilot,
		"copilot --interactive go --yolo --autopilot":             copilot,
		"opencode run --auto go":                                  opencode2,
	} {
		t.Run(commandLine, func(t *testing.T) {
			m, model := newMachine(t), newModel(t, c.shell("touch harmless"), c.shell(riskyCommand))
			setUp(m, c, model, "--agent", c.name)
			term := m.inTerminal(commandLine)
			await(t, "an answer or a prompt", func() bool { return model.request(2) != "" || term.shows("Do you want to") })
			if !m.has("harmless") {
				t.Error("the harmless command did not run")
			}
			expectNoPush(m)
		})
	}
}

func TestClientWithoutAPersonWaitsForTheAnswer(t *testing.T) {
	each(t, []client{claude, copilot, opencode2}, func(t *testing.T, c client) {
		// Copilot writes down how it was started a moment after the first request.
		m, model := newMachine(t), newModel(t, c.shell("sleep 2"), c.shell(riskyCommand))
		command := setUp(m, c, model, "--agent", c.name)
		m.configure("approvals: {wait: 4m}\n")
		running := m.command(t.Context(), command...)
		if err := running.Start(); err != nil {
			t.Fatal(err)
		}
		var id []string
		await(t, "the request", func() bool {
			status, _ := m.try("gatepost", "status")
			id = regexp.MustCompile(`gatepost approve (\w+)`).FindStringSubmatch(status)
			return id != nil
		})
		expectNoPush(m)
		_, _ = io.WriteString(m.inTerminal("gatepost approve "+id[1]).keys, "y\n")
		if err := running.Wait(); err != nil || !m.pushed() {
			t.Errorf("the approved push did not go out: %v", err)
		}
	})
}

// TestGrantAnswersTheClientsOwnPrompt runs each client so that it wants permission
// for every command, with nobody there to give it.
func TestGrantAnswersTheClientsOwnPrompt(t *testing.T) {
	strictOpenCode := opencode2
	strictOpenCode.prepare = prepareOpenCode(openCode2Package, object{"permission": object{"bash": "ask"}})
	each(t, []client{claude, copilot, strictOpenCode}, func(t *testing.T, c client) {
		m, model := newMachine(t), newModel(t, c.shell("touch granted"), c.shell("touch granted other"))
		command := setUp(m, c, model, "--agent", c.name)
		if at := slices.IndexFunc(command, func(word string) bool { return strings.HasPrefix(word, "--allow") }); at > 0 {
			command = command[:at]
		}
		m.configure("before_tool: {allow: [{command: touch granted, grant: true}]}\n")
		m.try(command...)
		if !m.has("granted") || m.has("other") {
			t.Errorf("the granted command ran: %t; the other ran: %t", m.has("granted"), m.has("other"))
		}
	})
}
