// Package opencode is the adapter for OpenCode 1 and 2, in which a plugin cannot be
// sure that a person answers a prompt. A payload has the form of a version 1
// handler's arguments. The plugin adds the folder, the shell, the session's
// ancestry and the names of the MCP servers.
package opencode

import (
	"cmp"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/plugin"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

const beforeTool = "tool.execute.before"

// Client is OpenCode.
var Client = &agent.Client{
	Name:  "opencode",
	Title: "OpenCode",
	Events: []agent.Event{
		{Name: "session.created", Kind: event.SessionStart, Context: true},
		{Name: "chat.message", Kind: event.PromptSubmit, Context: true},
		{Name: beforeTool, Kind: event.BeforeTool},
		{Name: "tool.execute.after", Kind: event.AfterTool, Context: true, Outcome: event.CallSucceeded},
		{Name: "experimental.session.compacting", Kind: event.BeforeCompact},
		{Name: "session.compacted", Kind: event.AfterCompact, Context: true},
		{Name: "session.idle", Kind: event.TurnStop},
		{Name: "session.deleted", Kind: event.SessionStop},
		{Name: "experimental.chat.system.transform", Kind: event.SessionStart, Context: true, NotInstalled: true},
	},
	Sent:      sent,
	EventOf:   eventOf,
	Read:      read,
	Reply:     plugin.Reply,
	Unlimited: true,
	Prefaces:  true,
	Setup:     setup,
}

func sent(payload agent.Object, _ string) bool {
	return payload.Object("input").Has("sessionID") || payload.Object("event").Has("properties")
}

func eventOf(payload agent.Object) string {
	input, output := payload.Object("input"), payload.Object("output")
	switch {
	case input.Has("tool") && input.Has("args"):
		return "tool.execute.after"
	case input.Has("tool") && output.Has("args"):
		return beforeTool
	case output.Has("parts"):
		return "chat.message"
	}
	return payload.Object("event").Text("type")
}

func read(call *agent.Call) (err error) {
	payload := call.Payload
	input, output := payload.Object("input"), payload.Object("output")
	readSession(call)
	call.CallID = input.Text("callID")
	switch call.Kind {
	case event.PromptSubmit:
		call.Prompt = prompt(output.List("parts"))
	case event.BeforeTool:
		call.Actions, err = tools(payload).Actions(input.Text("tool"), output["args"])
	case event.AfterTool:
		call.Actions, err = tools(payload).Actions(input.Text("tool"), input["args"])
		call.Output = payload["shown"]
		if output["failed"] == true {
			call.Outcome = event.CallFailed
		} else if name := input.Text("tool"); name == "bash" || name == "shell" {
			call.Outcome = agent.Exited(output.Object("metadata")["exit"])
		}
	}
	return err
}

// readSession makes a subagent's session part of the one that started it.
func readSession(call *agent.Call) {
	session, properties := call.Payload.Object("session"), call.Payload.Object("event").Object("properties")
	info := properties.Object("info")
	id := cmp.Or(session.Text("id"), call.Payload.Object("input").Text("sessionID"), properties.Text("sessionID"))
	call.SessionID = cmp.Or(session.Text("root"), info.Text("parentID"), id)
	call.Subagent = call.SessionID != id
	call.AgentName = session.Text("agent")
	call.Cwd = cmp.Or(call.Payload.Text("cwd"), info.Text("directory"))
	if !call.Subagent {
		return
	}
	call.SubagentID = id
	switch call.Kind {
	case event.SessionStart:
		call.Kind = event.SubagentStart
	case event.TurnStop:
		call.Kind = event.SubagentStop
	case event.PromptSubmit, event.SessionStop:
		call.Kind = ""
	}
}

func prompt(parts []any) string {
	var texts []string
	for _, item := range parts {
		if part, _ := item.(map[string]any); part["type"] == "text" {
			texts = append(texts, agent.Object(part).Text("text"))
		}
	}
	return strings.Join(texts, "\n")
}

func tools(payload agent.Object) tool.Table {
	return func(use *tool.Use) []event.Event { return actions(use, payload) }
}
