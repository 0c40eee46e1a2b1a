// Package codex is the adapter for the Codex CLI, which runs a tool when a hook
// answers "ask" and drops a reply that has a member it does not know.
package codex

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/event"
)

// Client is the Codex CLI.
var Client = &agent.Client{
	Name:  "codex",
	Title: "Codex",
	Events: []agent.Event{
		{Name: "SessionStart", Kind: event.SessionStart, Context: true},
		{Name: "UserPromptSubmit", Kind: event.PromptSubmit, Context: true},
		{Name: "PreToolUse", Kind: event.BeforeTool, Context: true},
		{Name: "PermissionRequest", Kind: event.PermissionRequest, Ask: true},
		{Name: "PostToolUse", Kind: event.AfterTool, Context: true},
		{Name: "PreCompact", Kind: event.BeforeCompact},
		{Name: "PostCompact", Kind: event.AfterCompact, Spare: true},
		{Name: "SubagentStart", Kind: event.SubagentStart, Context: true},
		{Name: "SubagentStop", Kind: event.SubagentStop},
		{Name: "Stop", Kind: event.TurnStop},
		{Name: "SessionEnd", Kind: event.SessionStop},
	},
	Sent:    sent,
	EventOf: commandhook.EventOf,
	Read:    read,
	Reply:   commandhook.Reply,
	Setup:   setup,
}

func sent(payload agent.Object, _ string) bool {
	transcript := payload.Text("transcript_path")
	file := transcript[strings.LastIndexAny(transcript, `/\`)+1:]
	return payload.Has("hook_event_name") && (payload.Has("turn_id") || strings.HasPrefix(file, "rollout-"))
}

func read(call *agent.Call) error {
	call.Root = call.Payload.Text("workspace_cwd")
	return commandhook.Read(call, actions)
}
