package tool

import (
	"runtime"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// Shell runs a command, in the folder that the argument dir names if it is given.
func (u *Use) Shell(command, dir string) []event.Event {
	args := agent.Object{"command": u.Required(command)}
	return []event.Event{{Tool: event.Shell, Args: args, Cwd: u.Optional(dir)}}
}

// PowerShell is [Use.Shell] in that language.
func (u *Use) PowerShell(command, dir string) []event.Event {
	return In("powershell", u.Shell(command, dir))
}

// SystemShell is [Use.PowerShell] on Windows and [Use.Shell] elsewhere.
func (u *Use) SystemShell(command, dir string) []event.Event { return In("", u.Shell(command, dir)) }

// In says which shell runs the commands, given its name or path. Without one that
// is known, it is the system's: PowerShell on Windows, and a POSIX shell elsewhere.
func In(shell string, actions []event.Event) []event.Event {
	language := ""
	switch strings.TrimSuffix(strings.ToLower(agent.BaseName(shell)), ".exe") {
	case "sh", "bash", "dash", "ksh", "zsh":
	case "pwsh", "powershell":
		language = "powershell"
	case "cmd":
		language = "cmd"
	default:
		if runtime.GOOS == "windows" {
			language = "powershell"
		}
	}
	for _, action := range actions {
		if action.Tool == event.Shell {
			agent.Object(action.Args).Put("shell", language)
		}
	}
	return actions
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
	return one(event.Shell, agent.Object{"command": "node -e " + text.ShellQuote(script)})
}
