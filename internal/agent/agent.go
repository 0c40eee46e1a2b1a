// Package agent defines what gatepost needs from a client's adapter: turning
// the client's hook payload into a neutral [Call], and an [Answer] into the
// client's reply. Adapters decide nothing.
package agent

import (
	"fmt"

	"github.com/gatepost/gatepost/internal/event"
)

// Call is one hook invocation in neutral terms.
type Call struct {
	// Client is the client that sent the payload, which may differ from the one
	// whose configuration ran the hook.
	Client string
	// Kind is empty for a known event that gatepost has no use for. A start
	// that follows compaction is AfterCompact.
	Kind event.Kind
	// Native is the client's own name for the event.
	Native string
	// Payload is what the client sent, for an adapter that answers in kind.
	Payload Object

	// SessionID names the conversation. A subagent has its parent's, where the
	// client tells it.
	SessionID string
	// CallID names the tool call, where the client tells it.
	CallID string
	// Cwd is where the agent is now, and Root where it was started, if known.
	Cwd, Root string
	// Dirs are further folders that the person gave the client to work in.
	Dirs []string
	// Scope is set only by clients whose payload names one.
	Scope string
	// AgentName is the name of the agent or subagent, if it has one.
	AgentName string
	// Subagent is set for a call that comes from within a subagent.
	Subagent bool
	// SubagentID tells the subagents of one session apart, where the client names them.
	SubagentID string

	// Prompt is the person's text, on PromptSubmit.
	Prompt string
	// Actions are the neutral events of one tool call, with Tool, Args and, if
	// it differs from the call's, Cwd set. A patch gives one for each file.
	Actions []event.Event
	// Outcome says how the tool ended, on AfterTool.
	Outcome event.Outcome
	// Output is what the tool returned, as decoded JSON. It is set only where
	// [Answer.Output] can take its place.
	Output any

	// CanAsk says that an Answer with Ask reaches a person.
	CanAsk bool
	// TakesContext says that an Answer's Context reaches the model.
	TakesContext bool
}

// Exited returns the outcome of a command that ended with the given status, or
// no outcome if the status is missing.
func Exited(status any) event.Outcome {
	switch fmt.Sprint(status) {
	case "<nil>":
		return ""
	case "0":
		return event.CallSucceeded
	}
	return event.CallFailed
}

// Answer is what gatepost has to say to a call. The zero value is a silent pass.
type Answer struct {
	// Deny refuses the tool call, permission request or prompt, with this reason.
	Deny string
	// Ask has the client prompt the person, with this reason. An adapter that
	// cannot ask refuses.
	Ask string
	// Grant answers the client's own permission prompt with yes, where the client
	// allows that. Deny and Ask outrank it.
	Grant bool
	// Continue sends an agent that wants to stop back to work, with this reason.
	Continue string
	// Context is added to what the model sees. Preface goes before the system
	// prompt where the client allows that, and before Context elsewhere.
	Preface, Context string
	// Notice is shown to the person, where the client has a way to.
	Notice string
	// Output is shown to the model in place of [Call.Output], and has the same shape.
	Output any

	// Verdict and Result are what the gate and the checks said, if they ran.
	// They are for clients that are programs, and never stop a call themselves.
	Verdict *event.Verdict
	// Result encodes as a JSON object with status, checks and findings.
	Result any
}

// Reply is what the hook process prints, and its exit status.
type Reply struct {
	Stdout, Stderr string
	Status         int
}

// MaxTextBytes is the longest text that every client passes on whole.
const MaxTextBytes = 9000
