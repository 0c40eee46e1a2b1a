// Package claude is the adapter for Claude Code.
package claude

import (
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// Client is Claude Code.
var Client = &agent.Client{
	Name:  "claude",
	Title: "Claude Code",
	Events: []agent.Event{
		{Name: "SessionStart", Kind: event.SessionStart, Context: true},
		{Name: "UserPromptSubmit", Kind: event.PromptSubmit, Context: true},
		{Name: "PreToolUse", Kind: event.BeforeTool, Ask: true, Context: true},
		{Name: "PermissionRequest", Kind: event.PermissionRequest, Ask: true},
		{Name: "PostToolUse", Kind: event.AfterTool, Context: true, Outcome: event.CallSucceeded},
		{Name: "PostToolUseFailure", Kind: event.AfterTool, Context: true, Outcome: event.CallFailed},
		{Name: "PreCompact", Kind: event.BeforeCompact},
		{Name: "PostCompact", Kind: event.AfterCompact, NotInstalled: true},
		{Name: "SubagentStart", Kind: event.SubagentStart, Context: true},
		{Name: "SubagentStop", Kind: event.SubagentStop},
		{Name: "Stop", Kind: event.TurnStop},
		{Name: "SessionEnd", Kind: event.SessionStop},
		{Name: "Notification"}, {Name: "Setup"}, {Name: "StopFailure"}, {Name: "PermissionDenied"},
		{Name: "PostToolBatch"}, {Name: "TeammateIdle"}, {Name: "TaskCreated"}, {Name: "TaskCompleted"},
		{Name: "ConfigChange"}, {Name: "CwdChanged"}, {Name: "FileChanged"}, {Name: "InstructionsLoaded"},
	},
	Sent:    sent,
	EventOf: commandhook.EventOf,
	Read:    read,
	Reply:   commandhook.Reply,
	Setup:   setup,
}

// sent is a last resort, as other clients copy every field of the payload.
func sent(payload agent.Object, configured string) bool {
	return payload.Has("hook_event_name") && configured == ""
}

func read(call *agent.Call) error {
	call.Root = os.Getenv("CLAUDE_PROJECT_DIR")
	if call.Kind == event.BeforeTool || call.Kind == event.PermissionRequest {
		call.Dirs = addedDirs()
	}
	if call.Kind == event.BeforeTool {
		call.CanAsk = asksPerson(call.Payload)
	}
	server := call.Payload.Object("mcp_server").Text("name")
	result := call.Payload.Object("tool_response")
	if result["interrupted"] == true || result.Has("backgroundTaskId") {
		call.Outcome = "" // The command did not run to its end.
	}
	// The result of an edit holds the whole file, of which the model is shown nothing.
	if call.Native == "PostToolUse" && !result.Has("structuredPatch") {
		call.Output = call.Payload["tool_response"]
	}
	return commandhook.Read(call, func(use *tool.Use) []event.Event { return actions(use, server) })
}

// asksPerson reports whether a person answers the prompt for a hook's "ask". The
// terminal shows it in every mode. With --print or the SDK nobody is there, and
// other hosts, such as the editor extension, answer it themselves in their
// automatic modes.
func asksPerson(payload agent.Object) bool {
	if id := os.Getenv("CLAUDE_CODE_SESSION_ID"); id != "" && id != payload.Text("session_id") {
		return true // The variables describe another session, within which this hook was started by hand.
	}
	host, mode := os.Getenv("CLAUDE_CODE_ENTRYPOINT"), payload.Text("permission_mode")
	if os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" || strings.HasPrefix(host, "sdk-") {
		return false
	}
	return host == "" || host == "cli" || slices.Contains([]string{"", "default", "manual", "plan"}, mode)
}
