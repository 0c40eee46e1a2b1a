// Package codex is the adapter for the Codex CLI, which runs a tool when a hook
// answers "ask" and drops a reply that has a member it does not know.
package codex

import (
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/agent/tool"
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
		{Name: "PostCompact", Kind: event.AfterCompact, NotInstalled: true},
		{Name: "SubagentStart", Kind: event.SubagentStart, Context: true},
		{Name: "SubagentStop", Kind: event.SubagentStop},
		{Name: "Stop", Kind: event.TurnStop},
		{Name: "SessionEnd", Kind: event.SessionStop},
	},
	Sent:    sent,
	EventOf: commandhook.EventOf,
	Read:    read,
	Reply:   reply,
	Setup:   setup,
}

func sent(payload agent.Object, _ string) bool {
	ownTranscript := strings.HasPrefix(agent.BaseName(payload.Text("transcript_path")), "rollout-")
	return payload.Has("hook_event_name") && (payload.Has("turn_id") || ownTranscript)
}

func read(call *agent.Call) error {
	call.Root = call.Payload.Text("workspace_cwd")
	call.Output = call.Payload["tool_response"]
	return commandhook.Read(call, func(use *tool.Use) []event.Event {
		if use.Name != "Bash" {
			return Actions(use)
		}
		given := commandArguments(call.Payload)
		actions := tool.In(given.Text("shell"), use.Shell("command", ""))
		// Codex puts the folder into cwd, but its older versions leave it out.
		if dir := given.Text("workdir"); filepath.IsAbs(dir) {
			actions[0].Cwd = dir
		}
		return actions
	})
}

// reply grants only a permission request: before a tool, Codex takes "allow" for a failure.
func reply(call agent.Call, answer agent.Answer) agent.Reply {
	answer.Grant = answer.Grant && call.Kind == event.PermissionRequest
	return commandhook.Reply(call, commandhook.OutputAsRefusal(answer))
}
