package commandhook

import (
	"fmt"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/jsonedit"
	"github.com/gatepost/gatepost/internal/event"
)

// Format says how a client's settings spell a hook.
type Format struct {
	// PowerShell says that on Windows the client runs hooks in that shell.
	PowerShell bool
	// NeedsJSON says that the client does not pass on a reason from standard error.
	NeedsJSON bool
	// Rejects is the [agent.File]'s.
	Rejects []jsonedit.Liberty
	// Item returns the entry for one event.
	Item func(Handler) agent.Object
}

// Handler is the command for one event.
type Handler struct {
	agent.Event
	// Command is whichever of POSIX and PowerShell the client runs on this system.
	Command, POSIX, PowerShell string
	Timeout                    time.Duration
}

// Gates reports whether the handler decides tool calls, and so must fail closed.
func (h Handler) Gates() bool { return h.Kind == event.BeforeTool }

// File returns the settings file at path, with a hook for each event in use.
func (f Format) File(client *agent.Client, target agent.Target, path string) agent.File {
	file := agent.File{Path: path, Rejects: f.Rejects}
	powerShell := f.PowerShell && target.Windows
	for _, known := range client.Events {
		if known.Kind == "" || known.Spare {
			continue
		}
		handler := f.handler(client, target, known)
		if handler.Command = handler.POSIX; powerShell {
			handler.Command = handler.PowerShell
		}
		file.Hooks = append(file.Hooks, agent.Hook{Event: known.Name, Item: f.Item(handler)})
		if handler.Gates() {
			if file.Gate = []string{"sh", "-c", handler.Command}; powerShell {
				file.Gate = []string{"powershell", "-NoProfile", "-Command", handler.Command}
			}
		}
	}
	return file
}

// handler guards the command. Before a tool, any end but a pass or gatepost's
// own refusal becomes a refusal with a reason, as some clients ignore a silent
// one. Elsewhere a failure is dropped: exit 2 at a stop means "keep working".
func (f Format) handler(client *agent.Client, target agent.Target, known agent.Event) Handler {
	arguments := " " + strings.Join(target.HookArguments(client.Name, known.Name), " ")
	program := target.Program
	if target.Windows {
		program = strings.ReplaceAll(program, `\`, "/")
	}
	posix, powerShell := agent.ShellQuote(program)+arguments, "& "+powerShellQuote(program)+arguments
	handler := Handler{Event: known, Timeout: timeout(known.Kind)}
	if !handler.Gates() {
		handler.POSIX = posix + " || true"
		handler.PowerShell = "try { " + powerShell + " } catch { }; exit 0"
		return handler
	}
	say := "echo " + agent.ShellQuote(target.Failure()) + " >&2"
	sayInPowerShell := "[Console]::Error.WriteLine(" + powerShellQuote(target.Failure()) + ")"
	if f.NeedsJSON {
		call := agent.Call{Kind: known.Kind, Native: known.Name}
		refusal := strings.TrimSpace(client.Reply(call, agent.Answer{Deny: target.Failure()}).Stdout)
		say, sayInPowerShell = "echo "+agent.ShellQuote(refusal), powerShellQuote(refusal)
	}
	handler.POSIX = fmt.Sprintf("%s || { [ $? = 2 ] || %s; exit 2; }", posix, say)
	handler.PowerShell = fmt.Sprintf("try { %s; if (0, 2 -contains $LASTEXITCODE) { exit $LASTEXITCODE } } catch { }; %s; exit 2",
		powerShell, sayInPowerShell)
	return handler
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

// powerShellQuote doubles every mark that PowerShell takes for a single quote.
func powerShellQuote(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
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
