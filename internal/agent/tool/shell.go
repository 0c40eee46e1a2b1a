package tool

import (
	"runtime"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/event"
)

// Shell runs a command, in the folder that the argument dir names if it is given.
func (u *Use) Shell(command, dir string) []event.Event {
	return []event.Event{{Tool: event.Shell, Args: agent.Object{"command": u.Required(command)}, Cwd: u.Optional(dir)}}
}

// PowerShell is [Use.Shell] in that dialect.
func (u *Use) PowerShell(command, dir string) []event.Event {
	actions := u.Shell(command, dir)
	actions[0].Args["shell"] = "powershell"
	return actions
}

// SystemShell is [Use.PowerShell] on Windows and [Use.Shell] elsewhere.
func (u *Use) SystemShell(command, dir string) []event.Event {
	if runtime.GOOS == "windows" {
		return u.PowerShell(command, dir)
	}
	return u.Shell(command, dir)
}

// Typed sends text to a running process. The process may be a shell, so the text
// is judged as a command. Sending nothing only polls for output.
func (u *Use) Typed(text string) []event.Event {
	if strings.TrimSpace(text) == "" {
		return u.Internal()
	}
	return one(event.Shell, agent.Object{"command": text})
}

// Node runs JavaScript that may get the use of the machine, as node -e would.
func (u *Use) Node(code string) []event.Event {
	script, bare := u.Input.(string)
	if !bare {
		script = u.Required(code)
	}
	return one(event.Shell, agent.Object{"command": "node -e " + agent.ShellQuote(script)})
}
