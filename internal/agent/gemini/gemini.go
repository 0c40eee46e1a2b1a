// Package gemini is the adapter for Gemini CLI, which hangs without a terminal
// when a hook answers "ask" and runs a tool that is refused in Claude Code's words.
package gemini

import (
	"os"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// Client is Gemini CLI.
var Client = &agent.Client{
	Name:  "gemini",
	Title: "Gemini CLI",
	Events: []agent.Event{
		{Name: "SessionStart", Kind: event.SessionStart, Context: true},
		{Name: "BeforeAgent", Kind: event.PromptSubmit, Context: true},
		{Name: "BeforeTool", Kind: event.BeforeTool},
		{Name: "AfterTool", Kind: event.AfterTool, Context: true},
		{Name: "PreCompress", Kind: event.BeforeCompact},
		{Name: "AfterAgent", Kind: event.TurnStop},
		{Name: "SessionEnd", Kind: event.SessionStop},
		{Name: "BeforeModel"}, {Name: "AfterModel"}, {Name: "BeforeToolSelection"}, {Name: "Notification"},
	},
	Sent:    sent,
	EventOf: commandhook.EventOf,
	Read:    read,
	Reply:   reply,
	Setup:   setup,
}

func sent(payload agent.Object, _ string) bool {
	name := commandhook.EventOf(payload)
	return strings.HasPrefix(name, "Before") || strings.HasPrefix(name, "After") || name == "PreCompress" ||
		name != "" && payload.Has("timestamp") && strings.Contains(payload.Text("transcript_path"), ".gemini")
}

func read(call *agent.Call) error {
	call.Root = os.Getenv("GEMINI_PROJECT_DIR")
	if call.Kind == event.BeforeCompact && call.Payload.Text("trigger") != "manual" {
		call.Kind = "" // This precedes every model request, with or without compaction.
	}
	if call.Kind == event.AfterTool {
		call.Outcome, call.Output = outcome(call.Payload), call.Payload.Object("tool_response")["llmContent"]
	}
	mcp := call.Payload.Object("mcp_context")
	return commandhook.Read(call, func(use *tool.Use) []event.Event { return actions(use, mcp) })
}

// outcome goes by the text for the model, which names a command's exit code
// only if that is not zero. A command's own output could pass for that line, so
// it leaves the outcome open.
func outcome(payload agent.Object) event.Outcome {
	result := payload.Object("tool_response")
	text := result.Text("llmContent")
	switch {
	case result.Has("error"):
		return event.CallFailed
	case payload.Object("tool_input")["is_background"] == true,
		strings.Contains(text, "\nExit Code: "), strings.Contains(text, "\nSignal: "):
		return ""
	}
	return event.CallSucceeded
}

func reply(call agent.Call, answer agent.Answer) agent.Reply {
	answer = commandhook.OutputAsRefusal(answer)
	body := commandhook.Block(agent.Object{}.Put("systemMessage", answer.Notice), answer)
	if answer.Deny != "" {
		body["decision"] = "deny"
	}
	commandhook.Specific(body, call, agent.Object{}.Put("additionalContext", answer.Context))
	return commandhook.Send(call, answer, body)
}
