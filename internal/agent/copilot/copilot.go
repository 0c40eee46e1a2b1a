// Package copilot is the adapter for GitHub Copilot CLI. Copilot also runs the
// hooks in Claude Code's settings, and speaks a mixture of both protocols there.
package copilot

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// Client is Copilot CLI.
var Client = &agent.Client{
	Name:  "copilot",
	Title: "Copilot CLI",
	Events: []agent.Event{
		{Name: "sessionStart", Kind: event.SessionStart, Context: true},
		{Name: "userPromptSubmitted", Kind: event.PromptSubmit, Context: true},
		{Name: "preToolUse", Kind: event.BeforeTool, Ask: true},
		{Name: "postToolUse", Kind: event.AfterTool, Context: true, Outcome: event.CallSucceeded},
		{Name: "postToolUseFailure", Kind: event.AfterTool, Context: true, Outcome: event.CallFailed},
		{Name: "preCompact", Kind: event.BeforeCompact},
		{Name: "subagentStart", Kind: event.SubagentStart, Context: true},
		{Name: "agentStop", Kind: event.TurnStop},
		{Name: "sessionEnd", Kind: event.SessionStop},
		// A subagent sends agentStop too, and every permission request follows a preToolUse.
		{Name: "subagentStop"}, {Name: "permissionRequest"}, {Name: "notification"}, {Name: "errorOccurred"},

		// The names that it uses in Claude Code's settings.
		{Name: "SessionStart", Kind: event.SessionStart, Context: true, Spare: true},
		{Name: "UserPromptSubmit", Kind: event.PromptSubmit, Context: true, Spare: true},
		{Name: "PreToolUse", Kind: event.BeforeTool, Ask: true, Spare: true},
		{Name: "PostToolUse", Kind: event.AfterTool, Context: true, Outcome: event.CallSucceeded, Spare: true},
		{Name: "PostToolUseFailure", Kind: event.AfterTool, Context: true, Outcome: event.CallFailed, Spare: true},
		{Name: "PreCompact", Kind: event.BeforeCompact, Spare: true},
		{Name: "SubagentStart", Kind: event.SubagentStart, Context: true, Spare: true},
		{Name: "Stop", Kind: event.TurnStop, Spare: true},
		{Name: "SessionEnd", Kind: event.SessionStop, Spare: true},
		{Name: "SubagentStop"}, {Name: "PermissionRequest"}, {Name: "Notification"},
	},
	Sent:    sent,
	EventOf: commandhook.EventOf,
	Read:    read,
	Reply:   reply,
	Setup:   setup,
}

func sent(payload agent.Object, configured string) bool {
	onClaudeSettings := payload.Has("hook_event_name") && payload.Has("timestamp") && (configured == "" || configured == "claude")
	return payload.Has("sessionId") || onClaudeSettings
}

func read(call *agent.Call) (err error) {
	payload := call.Payload
	parent := payload.Text("parentAgentId", "parent_agent_id")
	call.SessionID = payload.Text("parentAgentId", "parent_agent_id", "sessionId", "session_id")
	call.Cwd = payload.Text("cwd")
	call.AgentName = payload.Text("agentName", "agent_name", "agentType", "agent_type")
	call.Subagent = parent != ""
	call.Prompt = payload.Text("prompt")
	switch {
	case call.Subagent && call.Kind == event.TurnStop:
		call.Kind = event.SubagentStop
	case call.Subagent && (call.Kind == event.PromptSubmit || call.Kind == event.SessionStart || call.Kind == event.SessionStop):
		call.Kind = "" // The parent's run neither starts nor ends, and no person wrote the prompt.
	case call.HasTool():
		call.Actions, err = tool.Table(actions).Actions(payload.Text("toolName", "tool_name"), arguments(payload))
	}
	if err == nil && call.Outcome == event.CallSucceeded && call.Actions[0].Tool == event.Shell {
		call.Outcome = shellOutcome(payload.Object("toolResult").Text("textResultForLlm") + payload.Object("tool_result").Text("text_result_for_llm"))
	}
	return err
}

// arguments returns the tool's input, which is an object, an object written out
// as text, or the bare text of a patch.
func arguments(payload agent.Object) any {
	if payload.Has("toolArgs") {
		return tool.Unwrap(payload["toolArgs"])
	}
	return tool.Unwrap(payload["tool_input"])
}

// shellOutcome reads the note that ends a command's output. Copilot calls the
// tool a success whatever became of the command.
func shellOutcome(output string) event.Outcome {
	const note = " completed with exit code "
	at := strings.LastIndex(output, note)
	if at < 0 || !strings.HasSuffix(output, ">") {
		return ""
	}
	return agent.Exited(output[at+len(note) : len(output)-1])
}

func reply(call agent.Call, answer agent.Answer) agent.Reply {
	body := agent.Object{}.Put("additionalContext", answer.Context)
	switch {
	case call.Kind != event.BeforeTool:
		commandhook.Block(body, answer)
	case call.Native == "PreToolUse":
		// Exit 2 would refuse as well, but lose the reason.
		return agent.Reply{Stdout: commandhook.Specific(body, call, commandhook.Permission(agent.Object{}, answer)).Line()}
	default:
		commandhook.Permission(body, answer)
	}
	return commandhook.Send(call, answer, body)
}
