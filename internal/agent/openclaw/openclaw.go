// Package openclaw is the adapter for OpenClaw. A payload is a plugin handler's
// arguments, to which plugin.ts adds the workspace, or an internal hook's event.
package openclaw

import (
	"cmp"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/plugin"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

const (
	beforeTool = "before_tool_call"
	// maxAskBytes is the size of the description in OpenClaw's approval prompt.
	maxAskBytes = 512
)

// Client is OpenClaw.
var Client = &agent.Client{
	Name:  "openclaw",
	Title: "OpenClaw",
	Events: []agent.Event{
		{Name: "before_prompt_build", Kind: event.SessionStart, Context: true},
		{Name: "before_agent_run", Kind: event.PromptSubmit, Context: true},
		{Name: beforeTool, Kind: event.BeforeTool, Ask: true},
		{Name: "toolResultMiddleware", Kind: event.AfterTool, Context: true},
		{Name: "before_compaction", Kind: event.BeforeCompact},
		{Name: "after_compaction", Kind: event.AfterCompact, Context: true},
		{Name: "before_agent_finalize", Kind: event.TurnStop},
		{Name: "session_end", Kind: event.SessionStop},
		{Name: "agent:bootstrap", Kind: event.SessionStart, Context: true, NotInstalled: true},
		{Name: "after_tool_call", Kind: event.AfterTool, NotInstalled: true},
		{Name: "session_start"}, {Name: "agent_end"},
	},
	Sent:      sent,
	EventOf:   eventOf,
	Read:      read,
	Reply:     reply,
	Unlimited: true,
	Prefaces:  true,
	Setup:     setup,
}

func sent(payload agent.Object, configured string) bool {
	return payload.Object("ctx").Has("sessionKey") ||
		payload.Has("sessionKey") && payload.Has("action") && configured == ""
}

// eventOf names the events whose payload has a shape of its own.
func eventOf(payload agent.Object) string {
	details := payload.Object("event")
	switch {
	case payload.Has("action"):
		return payload.Text("type") + ":" + payload.Text("action")
	case details.Has("stopHookActive"):
		return "before_agent_finalize"
	case !details.Has("toolName"):
		return ""
	case details.Has("args") && details.Has("result"):
		return "toolResultMiddleware"
	case details.Has("result") || details.Has("error"):
		return "after_tool_call"
	}
	return beforeTool
}

func read(call *agent.Call) (err error) {
	details, ctx := call.Payload.Object("event"), call.Payload.Object("ctx")
	if ctx == nil {
		ctx = call.Payload.Object("context")
	}
	call.SessionID = cmp.Or(ctx.Text("sessionId", "sessionKey"), call.Payload.Text("sessionKey"))
	call.CallID = details.Text("toolCallId")
	call.Cwd = cmp.Or(ctx.Text("workspaceDir"), details.Text("cwd"), call.Payload.Text("cwd"))
	call.AgentName = ctx.Text("agentId")
	call.Subagent = strings.Contains(ctx.Text("sessionKey"), ":subagent:")
	call.Prompt = details.Text("prompt")
	// OpenClaw would refuse too, but in place of the reason and the way to approve.
	call.CanAsk = call.CanAsk && call.Payload["unattended"] != true
	switch {
	case call.Kind == event.SessionStart && call.Subagent:
		call.Kind = event.SubagentStart
	case call.Kind == event.PromptSubmit && call.Subagent,
		call.Kind == event.SessionStop && details.Text("reason") == "compaction":
		call.Kind = ""
	case call.HasTool():
		call.Actions, err = toolActions(details)
	}
	if call.Kind == event.AfterTool {
		call.Outcome, call.Output = outcome(details), call.Payload["shown"]
	}
	return err
}

func toolActions(details agent.Object) ([]event.Event, error) {
	input := details["params"]
	if input == nil {
		input = details["args"]
	}
	if details.Text("toolKind") == "code_mode_exec" {
		return tool.Table(codeMode).Actions(details.Text("toolName"), input)
	}
	return tool.Table(actions).Actions(details.Text("toolName"), input)
}

func outcome(details agent.Object) event.Outcome {
	switch {
	case details["isError"] == true || details.Has("error"):
		return event.CallFailed
	case details.Text("toolName") == "exec":
		return agent.Exited(details.Object("result").Object("details")["exitCode"])
	}
	return event.CallSucceeded
}

func reply(call agent.Call, answer agent.Answer) agent.Reply {
	answer.Ask = text.Clip(answer.Ask, maxAskBytes)
	return plugin.Reply(call, answer)
}
