package commandhook

import (
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/jsonedit"
	"github.com/gatepost/gatepost/internal/event"
)

// Format says how a client's settings spell a hook.
type Format struct {
	// HereDocument says that the payload may be appended to the command as one.
	HereDocument bool
	// AtStart holds POSIX commands to run before gatepost when a session starts.
	AtStart string
	// NeedsJSON says that the client does not pass on a reason from standard error.
	NeedsJSON bool
	// Rejects is the [agent.File]'s.
	Rejects []jsonedit.Extension
	// Item returns the entry for one event.
	Item func(Handler) agent.Object
}

// Handler is the command for one event.
type Handler struct {
	agent.Event
	// Command is for a client that has one field for all systems and shells.
	Command, POSIX, PowerShell string
	Timeout                    time.Duration
}

// Gates reports whether the handler decides tool calls, and so must fail closed.
func (h Handler) Gates() bool { return h.Kind == event.BeforeTool }

// File returns the settings file at path, with a hook for each event in use.
func (f Format) File(client *agent.Client, target agent.Target, path string) agent.File {
	file := agent.File{Path: path, Rejects: f.Rejects}
	for _, known := range client.Events {
		if known.Kind == "" || known.NotInstalled {
			continue
		}
		handler := f.handler(client, target, known)
		file.Hooks = append(file.Hooks, agent.Hook{Event: known.Name, Item: f.Item(handler)})
		if handler.Gates() {
			if file.Gate = []string{"sh", "-c", handler.Command}; target.OS == "windows" {
				file.Gate = []string{"powershell", "-NoProfile", "-Command", handler.Command}
			}
		}
	}
	return file
}

// timeout outlasts what gatepost may do at that moment: wait for an approval
// before a tool, run checks after it, and run whole test suites at a stop.
func timeout(kind event.Kind) time.Duration {
	switch kind {
	case event.BeforeTool, event.PermissionRequest:
		return 10 * time.Minute
	case event.AfterTool:
		return 15 * time.Minute
	case event.TurnStop, event.SubagentStop:
		return time.Hour
	}
	return time.Minute
}

// Group is the entry of Claude Code and Codex. Having no matcher, it sees every tool.
func Group(handler Handler) agent.Object {
	hook := agent.Object{"type": "command", "command": handler.Command, "timeout": handler.Timeout.Seconds()}
	if handler.Gates() {
		hook["onFailure"] = "block"
	}
	return agent.Object{"hooks": []any{hook}}
}

// Canary is the payload that Claude Code and Codex send before a shell command.
func Canary(command, dir string) agent.Object {
	return agent.Object{
		"hook_event_name": "PreToolUse", "session_id": agent.CanarySession, "cwd": dir,
		"tool_name": "Bash", "tool_input": agent.Object{"command": command},
	}
}
