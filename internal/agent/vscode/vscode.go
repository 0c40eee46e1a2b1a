// Package vscode is the adapter for the agent that is built into VS Code, written
// from its source. It runs the hooks of Copilot CLI, and of Claude Code if it is
// told to, with a payload like Claude Code's and tools of its own.
package vscode

import (
	"os"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/agent/copilot"
	"github.com/gatepost/gatepost/internal/event"
)

// Client is VS Code.
var Client = &agent.Client{
	Name:  "vscode",
	Title: "VS Code",
	Events: []agent.Event{
		{Name: "SessionStart", Kind: event.SessionStart, Context: true},
		{Name: "UserPromptSubmit", Kind: event.PromptSubmit, Context: true},
		{Name: "PreToolUse", Kind: event.BeforeTool, Ask: true, Context: true},
		{Name: "PostToolUse", Kind: event.AfterTool, Context: true},
		{Name: "PreCompact", Kind: event.BeforeCompact},
		{Name: "SubagentStart", Kind: event.SubagentStart, Context: true},
		{Name: "SubagentStop", Kind: event.SubagentStop},
		{Name: "Stop", Kind: event.TurnStop},
		{Name: "SessionEnd", Kind: event.SessionStop},
	},
	Sent:    sent,
	EventOf: commandhook.EventOf,
	Read:    read,
	Reply:   reply,
	Setup: &agent.Setup{
		Program: "code",
		Folder:  ".vscode",
		HooksOf: copilot.Client,
		Step:    "open this folder in VS Code and trust the workspace",
		Canary:  canary,
	},
}

// sent tells VS Code from Copilot CLI, which can send the same form of payload, but
// gives a call no ID and keeps its transcripts elsewhere.
func sent(payload agent.Object, configured string) bool {
	if !payload.Has("hook_event_name") || !payload.Has("timestamp") {
		return false
	}
	ownTranscript := strings.Contains(strings.ToLower(payload.Text("transcript_path")), "copilot-chat")
	if configured == "vscode" || ownTranscript || payload.Has("tool_use_id") {
		return true
	}
	// Copilot CLI sets this variable, and gives its tools Claude Code's capitalised names.
	name := payload.Text("tool_name")
	return configured == "copilot" && os.Getenv("COPILOT_CLI") == "" && (name == "" || name[0] >= 'a')
}

func read(call *agent.Call) error { return commandhook.Read(call, actions) }

// reply puts the refusal of a stop where VS Code looks for it. A prompt is refused
// by ending the turn.
func reply(call agent.Call, answer agent.Answer) agent.Reply {
	body := agent.Object{}.Put("systemMessage", answer.Notice)
	specific := agent.Object{}.Put("additionalContext", answer.Context)
	switch {
	case call.Kind == event.BeforeTool:
		commandhook.Permission(specific, answer)
	case answer.Deny != "":
		body["continue"], body["stopReason"] = false, answer.Deny
	default:
		commandhook.Block(body, answer)
		commandhook.Block(specific, answer)
	}
	return commandhook.Send(call, answer, commandhook.Specific(body, call, specific))
}

func canary(command, dir string) agent.Object {
	return commandhook.Canary(command, dir).Put("tool_name", "run_in_terminal").Put("timestamp", "2026-01-01T00:00:00Z")
}
