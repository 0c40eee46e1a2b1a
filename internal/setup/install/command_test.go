package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/testutil/need"
)

// payload would run a command if a shell took it for code.
const payload = `{"text":"é 'a' $(echo no) ` + "`echo no`" + `"}`

// standIn acts as gatepost. It repeats its input and ends with the status in the environment.
const standIn = "#!/bin/sh\ncat\nexit $STATUS\n"

// launch is one way in which a client starts a hook's command.
type launch struct {
	name, shell string
	// line returns the shell's command. stdin says whether the payload goes there.
	line  func(command string) string
	stdin bool
}

func launches() (posix, powerShell []launch) {
	asIs := func(command string) string { return command }
	hereDocument := func(command string) string { return command + " <<'EOF'\n" + payload + "\nEOF" }
	quoted := "'" + strings.ReplaceAll(payload, "'", "''") + "'"
	return []launch{
			{"sh", "sh", asIs, true},
			{"Cursor CLI in sh", "sh", hereDocument, false},
			{"Cursor CLI in bash", "bash", hereDocument, false},
		}, []launch{
			{"PowerShell", "pwsh", asIs, true},
			{
				"Cursor on Windows",
				"pwsh",
				func(command string) string { return quoted + " | & { $input | " + command + " }" },
				false,
			},
			{"Cursor CLI on Windows", "pwsh", func(command string) string { return quoted + " | & " + command }, false},
		}
}

func (l launch) run(t *testing.T, command string, env ...string) (output string, status int) {
	t.Helper()
	args := []string{"-c", l.line(command)}
	if l.shell == "pwsh" {
		args = append([]string{"-NoProfile", "-NonInteractive"}, args...)
	}
	shell := exec.Command(need.Program(t, l.shell), args...)
	shell.Env = append(append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1"), env...)
	if l.stdin {
		shell.Stdin = strings.NewReader(payload)
	}
	printed, _ := shell.CombinedOutput()
	return strings.TrimSpace(string(printed)), shell.ProcessState.ExitCode()
}

// commands returns what a client's settings run before a tool and at its last event.
func commands(t *testing.T, name, field string, target agent.Target) (gate, last string) {
	t.Helper()
	for _, hook := range named(t, name).Files(target)[0].Hooks {
		handler := hook.Item
		if group := handler.List("hooks"); group != nil {
			handler, _ = group[0].(agent.Object)
		}
		if last = handler.Text(field); strings.Contains(last, "missing or failed") {
			gate = last
		}
	}
	return gate, last
}

// TestCommandsInEveryShell starts the installed commands as each client does. The
// payload must reach gatepost, its answer must come back, and without an answer a
// tool call must be refused and nothing else.
func TestCommandsInEveryShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for gatepost is a shell script")
	}
	w := newWorld(t, nil)
	const folder = "Zoë's `new` $(tools)"
	w.write(folder+"/gatepost", standIn)
	program := filepath.Join(w.target.Home, folder, "gatepost")
	if err := os.Chmod(program, 0o755); err != nil {
		t.Fatal(err)
	}
	posix, powerShell := launches()
	all := slices.Concat(posix, powerShell)
	for _, test := range []struct {
		client, field, system string
		scope                 agent.Scope
		launches              []launch
	}{
		{"claude", "command", "linux", agent.Personal, posix},
		{"cursor", "command", "linux", agent.Personal, posix},
		{"codex", "command", "linux", agent.Personal, posix[:1]},
		{"gemini", "command", "linux", agent.Personal, posix[:1]},
		{"copilot", "bash", "linux", agent.Personal, posix[:1]},
		{"copilot", "powershell", "windows", agent.Personal, powerShell[:1]},
		{"claude", "command", "linux", agent.Shared, []launch{posix[0], powerShell[0]}},
		{"codex", "command", "windows", agent.Personal, powerShell[:1]},
		{"gemini", "command", "linux", agent.Shared, powerShell[:1]},
		{"cursor", "command", "windows", agent.Personal, all},
	} {
		for _, l := range test.launches {
			t.Run(test.client+"/"+test.system+"/"+string(test.scope)+"/"+l.name, func(t *testing.T) {
				target := agent.Target{Scope: test.scope, OS: test.system, Program: program}
				gate, last := commands(t, test.client, test.field, target)
				target.Program += "-missing"
				missing, _ := commands(t, test.client, test.field, target)
				for _, run := range []struct {
					command, status, output string
					want                    int
				}{
					{gate, "0", payload, 0},
					{gate, "2", payload, 2},
					{gate, "1", "missing or failed", 2},
					{missing, "0", "missing or failed", 2},
					{last, "2", payload, 0},
				} {
					output, status := l.run(t, run.command, "STATUS="+run.status)
					if status != run.want || output != run.output && (run.output == payload || !strings.Contains(output, run.output)) {
						t.Errorf("%s\nwith status %s: got %d and %s", run.command, run.status, status, output)
					}
				}
			})
		}
	}
}

func TestSharedCommandsFindThePinnedCopy(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for gatepost is a shell script")
	}
	const pinned = "site/node_modules/gatepost/native/gatepost"
	w := newWorld(t, map[string]string{pinned: standIn, "site/sub/a.md": ""})
	if err := os.Chmod(filepath.Join(w.target.Home, pinned), 0o755); err != nil {
		t.Fatal(err)
	}
	gate, _ := commands(t, "claude", "command", agent.Target{Scope: agent.Shared, Pinned: true, Program: "gatepost"})
	posix, powerShell := launches()
	for _, l := range append(posix, powerShell[:2]...) {
		output, status := l.run(t, gate, "STATUS=0", "CLAUDE_PROJECT_DIR="+filepath.Join(w.target.Root, "sub"))
		if status != 0 || output != payload {
			t.Errorf("%s: got %d and %s", l.name, status, output)
		}
	}
}
