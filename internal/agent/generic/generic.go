// Package generic is the adapter for any other platform. It reads gatepost's own
// events and answers as the gate command does, with the same exit statuses.
package generic

import (
	"cmp"
	"maps"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// Client is any program that speaks gatepost's events.
var Client = &agent.Client{
	Name:  "generic",
	Title: "Other platforms",
	Events: []agent.Event{
		{Name: "session_start", Kind: event.SessionStart, Context: true},
		{Name: "prompt_submit", Kind: event.PromptSubmit, Context: true},
		{Name: "before_tool", Kind: event.BeforeTool, Context: true},
		{Name: "permission_request", Kind: event.PermissionRequest},
		{Name: "after_tool", Kind: event.AfterTool, Context: true},
		{Name: "before_compact", Kind: event.BeforeCompact},
		{Name: "after_compact", Kind: event.AfterCompact, Context: true},
		{Name: "subagent_start", Kind: event.SubagentStart, Context: true},
		{Name: "subagent_stop", Kind: event.SubagentStop},
		{Name: "turn_stop", Kind: event.TurnStop},
		{Name: "session_stop", Kind: event.SessionStop},
		{Name: "agent:bootstrap", Kind: event.SessionStart, Context: true},
		{Name: "agent:session:start", Kind: event.SessionStart, Context: true},
		{Name: "agent:tool:before", Kind: event.BeforeTool, Context: true},
		{Name: "agent:tool:after", Kind: event.AfterTool, Context: true},
	},
	Sent:      sent,
	EventOf:   eventOf,
	Read:      read,
	Reply:     reply,
	Unlimited: true,
}

func sent(payload agent.Object, configured string) bool {
	return (configured == "" || configured == "generic") && (eventOf(payload) != "" || payload.Has("tool"))
}

func eventOf(payload agent.Object) string { return payload.Text("event") }

func read(call *agent.Call) (err error) {
	payload := call.Payload
	call.SessionID = payload.Text("run_id")
	call.CallID = payload.Text("call_id")
	call.Cwd = payload.Text("cwd")
	call.Scope = payload.Text("scope")
	call.AgentName = payload.Text("agent_name", "agent")
	call.Prompt = payload.Text("prompt")
	call.SubagentID = payload.Text("subagent_id")
	call.Subagent = call.SubagentID != ""
	call.Output = payload["output"]
	outcome := event.Outcome(payload.Text("outcome"))
	if outcome == event.CallSucceeded || outcome == event.CallFailed {
		call.Outcome = outcome
	}
	if call.HasTool() {
		call.Actions, err = tool.Table(actions).Actions(payload.Text("tool"), payload["args"])
	}
	return err
}

// actions passes the event on whole, once it has what its tool acts on.
func actions(use *tool.Use) []event.Event {
	switch use.Name {
	case event.Shell:
		use.Required("command")
	case event.Read, event.Write, event.Edit, event.Delete:
		use.Required("path")
		use.Optional("content")
	case event.Search:
		use.Optional("path")
	case event.WebFetch:
		use.Required("url")
	case event.WebSearch:
		use.Required("query")
	case event.MCP:
		use.Required("name")
	}
	return []event.Event{{Tool: use.Name, Args: use.Args()}}
}

func reply(call agent.Call, answer agent.Answer) agent.Reply {
	body := agent.Object{}
	maps.Copy(body, call.Payload)
	for _, key := range []string{
		"reason", "objections", "error", "message", "context", "notice", "granted", "status", "checks", "findings",
	} {
		delete(body, key) // An event cannot supply part of its own answer.
	}
	body.Put("message", answer.Deny+answer.Continue).Put("context", answer.Context).Put("notice", answer.Notice)
	if answer.Grant {
		body["granted"] = true
	}
	if answer.Output != nil {
		body["output"] = answer.Output
	}
	status := max(putDecision(body, answer), putResult(body, answer.Result))
	return agent.Reply{Stdout: body.Line(), Status: status}
}

// putDecision adds the gate's part of the answer and returns its exit status.
// A verdict that was approved or only observed leaves its objections, and allows.
func putDecision(body agent.Object, answer agent.Answer) int {
	verdict := cmp.Or(answer.Verdict, &event.Verdict{Error: answer.Deny})
	body.Put("reason", verdict.Reason).Put("error", verdict.Error)
	if len(verdict.Objections) > 0 {
		body["objections"] = verdict.Objections
	}
	decision, status := event.Allow, 0
	if answer.Deny+answer.Continue != "" {
		decision, status = event.Deny, 1
	}
	if answer.Deny != "" && verdict.Decision == event.NeedsApproval {
		decision = event.NeedsApproval
	}
	if body["decision"] = decision; verdict.Error != "" {
		return 2
	}
	return status
}

// putResult adds the checks' part of the answer and returns its exit status.
func putResult(body agent.Object, result any) int {
	checked, _ := agent.ParseObject([]byte(agent.AsText(result)))
	if checked == nil {
		return 0
	}
	for _, key := range []string{"status", "checks", "findings"} {
		body[key] = checked[key]
	}
	return map[string]int{"failed": 1, "errored": 2}[checked.Text("status")]
}
