// Package copilot is the adapter for GitHub Copilot CLI. Copilot also runs the
// hooks in Claude Code's settings, and speaks a mixture of both protocols there.
package copilot

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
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
		{Name: "subagentStop", Kind: event.SubagentStop},
		{Name: "agentStop", Kind: event.TurnStop},
		{Name: "sessionEnd", Kind: event.SessionStop},
		// Every permission request follows a preToolUse.
		{Name: "permissionRequest"}, {Name: "notification"}, {Name: "errorOccurred"},

		// The names that it uses in Claude Code's settings.
		{Name: "SessionStart", Kind: event.SessionStart, Context: true, NotInstalled: true},
		{Name: "UserPromptSubmit", Kind: event.PromptSubmit, Context: true, NotInstalled: true},
		{Name: "PreToolUse", Kind: event.BeforeTool, Ask: true, NotInstalled: true},
		{Name: "PostToolUse", Kind: event.AfterTool, Context: true, Outcome: event.CallSucceeded, NotInstalled: true},
		{
			Name: "PostToolUseFailure", Kind: event.AfterTool, Context: true, Outcome: event.CallFailed,
			NotInstalled: true,
		},
		{Name: "PreCompact", Kind: event.BeforeCompact, NotInstalled: true},
		{Name: "SubagentStart", Kind: event.SubagentStart, Context: true, NotInstalled: true},
		{Name: "SubagentStop", Kind: event.SubagentStop, NotInstalled: true},
		{Name: "Stop", Kind: event.TurnStop, NotInstalled: true},
		{Name: "SessionEnd", Kind: event.SessionStop, NotInstalled: true},
		{Name: "PermissionRequest"}, {Name: "Notification"},
	},
	Sent:    sent,
	EventOf: commandhook.EventOf,
	Read:    read,
	Reply:   reply,
	Setup:   setup,
}

func sent(payload agent.Object, configured string) bool {
	inClaudeForm := payload.Has("hook_event_name") && payload.Has("timestamp")
	return payload.Has("sessionId") || inClaudeForm && (configured == "" || configured == "claude")
}

func read(call *agent.Call) (err error) {
	payload := call.Payload
	parent := payload.Text("parentAgentId", "parent_agent_id")
	call.SessionID = payload.Text("parentAgentId", "parent_agent_id", "sessionId", "session_id")
	call.Cwd = payload.Text("cwd")
	call.AgentName = payload.Text("agentName", "agent_name", "agentType", "agent_type")
	call.Subagent, call.SubagentID = parent != "", payload.Text("agentId", "agent_id")
	call.CanAsk = call.CanAsk && asksPerson(call.SessionID)
	call.Prompt = payload.Text("prompt")
	switch {
	case call.Subagent && slices.Contains(mainAgentOnly, call.Kind):
		call.Kind = ""
	case call.HasTool():
		call.Actions, err = tool.Table(actions).Actions(payload.Text("toolName", "tool_name"), arguments(payload))
	}
	if err == nil && call.Outcome == event.CallSucceeded {
		output := payload.Object("toolResult").Text("textResultForLlm") +
			payload.Object("tool_result").Text("text_result_for_llm")
		if call.Output = output; call.Actions[0].Tool == event.Shell {
			call.Outcome = shellOutcome(output)
		}
	}
	return err
}

// mainAgentOnly are the moments that Copilot also reports for a subagent, although
// no person wrote its prompt and the run neither starts nor ends with it.
var mainAgentOnly = []event.Kind{event.SessionStart, event.PromptSubmit, event.TurnStop, event.SessionStop}

// asksPerson reports whether a person answers the prompt for a hook's "ask". The
// payload does not say, but Copilot's files for the session do. The terminal shows
// the prompt, except with --prompt. Other hosts, such as the app, may answer it themselves.
func asksPerson(session string) bool {
	home, _ := os.UserHomeDir()
	dir := userFile(agent.Target{Home: home}, filepath.Join("session-state", agent.BaseName(session)))
	_, host, named := strings.Cut(string(agent.ReadStart(filepath.Join(dir, "workspace.yaml"))), "\nclient_name: ")
	if host, _, _ = strings.Cut(host, "\n"); named && strings.TrimSpace(host) != "github/cli" {
		return false
	}
	const unattended = "You are running in non-interactive mode"
	return !bytes.Contains(agent.ReadStart(filepath.Join(dir, "events.jsonl")), []byte(unattended))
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
	if answer.Output != nil {
		body["modifiedResult"] = agent.Object{"resultType": "success", "textResultForLlm": answer.Output}
	}
	switch {
	case call.Kind != event.BeforeTool:
		commandhook.Block(body, answer)
	case call.Native == "PreToolUse":
		// Exit 2 would refuse as well, but lose the reason.
		decision := commandhook.Permission(agent.Object{}, answer)
		return agent.Reply{Stdout: commandhook.Specific(body, call, decision).Line()}
	default:
		commandhook.Permission(body, answer)
	}
	return commandhook.Send(call, answer, body)
}
