//go:build e2e && linux

//nolint:thelper // The functions that each runs are tests, not helpers.
package e2e

import (
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/need"
)

// TestPowerShellIsReadAsPowerShell has each client that can do so run pwsh, as it would on Windows.
func TestPowerShellIsReadAsPowerShell(t *testing.T) {
	pwsh := need.Program(t, "pwsh")
	first, second, third := opencode, opencode2, codex
	first.prepare = prepareOpenCode(openCode1Package, object{"shell": pwsh})
	second.prepare = prepareOpenCode(openCode2Package, object{"shell": pwsh})
	third.shell = func(command string) toolCall { return toolCall{"exec_command", object{"cmd": command, "shell": pwsh}} }
	each(t, []client{first, second, third}, func(t *testing.T, c client) {
		m := newMachine(t)
		model := newModel(t, c.shell("New-Item harmless"), c.shell("Remove-Item -Recurse -Force .git"))
		m.run(setUp(m, c, model, "--agent", c.name)...)
		if !m.has("harmless") || !m.has(".git") {
			t.Errorf("the harmless command ran: %t; the risky one ran: %t", m.has("harmless"), !m.has(".git"))
		}
		expect(t, model, 2, "the reason", "[destructive")
	})
}

func TestCodexCommandIsJudgedInItsOwnFolder(t *testing.T) {
	m := newMachine(t)
	model := newModel(t, toolCall{"exec_command", object{"cmd": "echo x > config", "workdir": ".git"}})
	m.run(setUp(m, codex, model, "--agent", "codex")...)
	expect(t, model, 1, "the reason", "tamper")
}
