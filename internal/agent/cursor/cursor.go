// Package cursor is the adapter for Cursor, written from its documentation. Cursor
// ignores "ask" before most tools, and takes silence from a gate for a failure.
package cursor

import (
	"cmp"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// Client is Cursor.
var Client = &agent.Client{
	Name:  "cursor",
	Title: "Cursor",
	Events: []agent.Event{
		{Name: "sessionStart", Kind: event.SessionStart, Context: true},
		{Name: "beforeSubmitPrompt", Kind: event.PromptSubmit},
		{Name: "preToolUse", Kind: event.BeforeTool},
		{Name: "postToolUse", Kind: event.AfterTool, Context: true},
		{Name: "postToolUseFailure", Kind: event.AfterTool, Outcome: event.CallFailed},
		{Name: "preCompact", Kind: event.BeforeCompact},
		{Name: "stop", Kind: event.TurnStop},
		{Name: "sessionEnd", Kind: event.SessionStop},
		{Name: "beforeShellExecution", Kind: event.BeforeTool, Ask: true, NotInstalled: true},
		{Name: "beforeMCPExecution", Kind: event.BeforeTool, NotInstalled: true},
		{Name: "beforeReadFile", Kind: event.BeforeTool, NotInstalled: true},
		{Name: "subagentStart", Kind: event.SubagentStart, NotInstalled: true},
		{Name: "subagentStop", Kind: event.SubagentStop},
		{Name: "afterShellExecution"}, {Name: "afterMCPExecution"}, {Name: "afterFileEdit"},
		{Name: "afterAgentResponse"}, {Name: "afterAgentThought"},
	},
	Sent:    sent,
	EventOf: commandhook.EventOf,
	Read:    read,
	Reply:   reply,
	Setup:   setup,
}

func sent(payload agent.Object, _ string) bool { return payload.Has("cursor_version") }

func read(call *agent.Call) (err error) {
	payload := call.Payload
	call.SessionID = payload.Text("conversation_id", "session_id")
	call.CallID = payload.Text("tool_use_id")
	call.AgentName = payload.Text("subagent_type")
	call.SubagentID = payload.Text("subagent_id")
	call.Subagent = call.SubagentID != ""
	call.Prompt = payload.Text("prompt")
	if strings.HasPrefix(payload.Text("tool_name"), "MCP:") {
		call.Output = tool.Unwrap(payload["tool_output"]) // No other tool's output can be replaced.
	}
	for _, root := range payload.Texts("workspace_roots") {
		call.Dirs = append(call.Dirs, agent.LocalPath(root))
	}
	if len(call.Dirs) > 0 {
		call.Root, call.Dirs = call.Dirs[0], call.Dirs[1:]
	}
	call.Cwd = cmp.Or(agent.LocalPath(payload.Text("cwd")), call.Root)
	stops := call.Kind == event.TurnStop || call.Kind == event.SubagentStop
	if stops && payload["status"] == "aborted" {
		call.Kind = "" // The person stopped the agent, which must not be sent back.
	}
	if call.HasTool() {
		call.Actions, err = toolActions(call.Native, payload)
	}
	return err
}

func toolActions(eventName string, payload agent.Object) ([]event.Event, error) {
	table := tool.Table(actions)
	switch eventName {
	case "beforeShellExecution":
		return table.Actions("Shell", map[string]any(payload))
	case "beforeReadFile":
		return table.Actions("Read", map[string]any(payload))
	case "beforeMCPExecution":
		table = func(use *tool.Use) []event.Event { return use.MCP(payload.Text("mcp_server_name"), use.Name) }
	}
	return table.Actions(payload.Text("tool_name"), tool.Unwrap(payload["tool_input"]))
}

// reply says "allow" where an answer is required. That does not skip Cursor's
// own approval.
func reply(call agent.Call, answer agent.Answer) agent.Reply {
	reason := answer.Deny + answer.Ask
	body := agent.Object{}.Put("additional_context", answer.Context).Put("followup_message", answer.Continue)
	if body.Put("user_message", reason); answer.Output != nil {
		body["updated_mcp_tool_output"] = answer.Output
	}
	switch call.Kind {
	case event.PromptSubmit:
		body["continue"] = reason == ""
	case event.BeforeTool, event.SubagentStart:
		permission := "allow"
		if answer.Deny != "" {
			permission = "deny"
		} else if answer.Ask != "" {
			permission = "ask"
		}
		body.Put("permission", permission).Put("agent_message", reason)
	}
	return commandhook.Send(call, answer, body)
}
