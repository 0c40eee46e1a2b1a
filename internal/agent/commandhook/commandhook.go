// Package commandhook is the hook protocol that Claude Code set and that Codex,
// Gemini CLI and Copilot CLI follow in part: a command is handed JSON with
// snake_case names and answers in hookSpecificOutput.
package commandhook

import (
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// EventOf returns the name of the payload's event.
func EventOf(payload agent.Object) string { return payload.Text("hook_event_name") }

// Read fills in a call from the fields that the clients share.
func Read(call *agent.Call, tools tool.Table) (err error) {
	payload := call.Payload
	call.SessionID = payload.Text("session_id")
	call.CallID = payload.Text("tool_use_id")
	call.Cwd = payload.Text("cwd")
	call.AgentName = payload.Text("agent_type")
	call.Subagent, call.SubagentID = payload.Has("agent_id"), payload.Text("agent_id")
	switch {
	case call.Kind == event.SessionStart && payload.Text("source") == "compact":
		call.Kind = event.AfterCompact
	case call.Kind == event.SubagentStop && payload["agent_type"] == "":
		call.Kind = "" // Compaction ends as a subagent without a type.
	case call.Kind == event.PromptSubmit:
		call.Prompt = payload.Text("prompt")
	case call.HasTool():
		call.Actions, err = tools.Actions(payload.Text("tool_name"), payload["tool_input"])
	}
	return err
}

// Reply encodes an answer as Claude Code reads it. Only a grant says "allow",
// which skips the client's own prompt.
func Reply(call agent.Call, answer agent.Answer) agent.Reply {
	body := agent.Object{}.Put("systemMessage", answer.Notice)
	specific := agent.Object{}.Put("additionalContext", answer.Context)
	if answer.Output != nil {
		specific["updatedToolOutput"] = answer.Output
	}
	switch {
	case call.Kind == event.BeforeTool:
		Permission(specific, answer)
	case call.Kind == event.PermissionRequest && answer.Deny != "":
		specific["decision"] = agent.Object{"behavior": "deny", "message": answer.Deny}
	case call.Kind == event.PermissionRequest && answer.Grant:
		specific["decision"] = agent.Object{"behavior": "allow"}
	default:
		Block(body, answer)
	}
	return Send(call, answer, Specific(body, call, specific))
}

// Permission adds the decision about a tool call to body.
func Permission(body agent.Object, answer agent.Answer) agent.Object {
	switch {
	case answer.Deny != "":
		body.Put("permissionDecision", "deny").Put("permissionDecisionReason", answer.Deny)
	case answer.Ask != "":
		body.Put("permissionDecision", "ask").Put("permissionDecisionReason", answer.Ask)
	case answer.Grant:
		body.Put("permissionDecision", "allow").Put("permissionDecisionReason", "gatepost's settings grant this call")
	}
	return body
}

// OutputAsRefusal is for clients that have no field for a tool's new output, but
// show the model a refusal's reason in place of the output.
func OutputAsRefusal(answer agent.Answer) agent.Answer {
	if answer.Output != nil {
		answer.Deny = "The tool ran. Its output:\n" + agent.AsText(answer.Output) + "\n\n" + answer.Context
		answer.Output, answer.Context = nil, ""
	}
	return answer
}

// Block adds the refusal of a prompt, or of a wish to stop, to body.
func Block(body agent.Object, answer agent.Answer) agent.Object {
	if reason := answer.Deny + answer.Continue; reason != "" {
		body.Put("decision", "block").Put("reason", reason)
	}
	return body
}

// Specific adds the members that belong to the call's event to body, if there are any.
func Specific(body agent.Object, call agent.Call, members agent.Object) agent.Object {
	if len(members) > 0 {
		body["hookSpecificOutput"] = members.Put("hookEventName", call.Native)
	}
	return body
}

// Send makes body a reply. Only a refused tool call exits 2: at other moments
// that status can keep an agent working without end.
func Send(call agent.Call, answer agent.Answer, body agent.Object) agent.Reply {
	if call.Kind == event.BeforeTool && answer.Deny != "" {
		return agent.Refusal(body, answer.Deny)
	}
	return agent.Reply{Stdout: body.Line()}
}
