package agent

import "github.com/gatepost/gatepost/internal/event"

// Client is the adapter for one agent program.
type Client struct {
	// Name is the value of --agent, and Title the product's own name.
	Name, Title string
	// Events lists every hook event that the client is known to send.
	Events []Event
	// Sent reports whether the payload came from this client. configured
	// names the client whose configuration ran the hook, and may be empty.
	Sent func(payload Object, configured string) bool
	// EventOf returns the name of the payload's event, or "" if it has none.
	EventOf func(payload Object) string
	// Read completes a call that has its Payload and what its [Event] says.
	Read func(*Call) error
	// Reply encodes an answer that asks and adds context only where it can.
	Reply func(Call, Answer) Reply
	// Unlimited says that the client passes on context of any length.
	Unlimited bool
	// Prefaces says that Reply places [Answer.Preface] itself.
	Prefaces bool
	// Setup is nil for a client in which gatepost cannot install itself.
	Setup *Setup
}

// Event describes one of a client's hook events.
type Event struct {
	Name string
	// Kind is empty for an event that gatepost has no use for.
	Kind event.Kind
	// Ask, Context and Outcome are the defaults for a [Call]'s CanAsk,
	// TakesContext and Outcome.
	Ask, Context bool
	Outcome      event.Outcome
	// NotInstalled is set for an event that is answered, but for which init writes
	// no hook, because another event tells of the same moment.
	NotInstalled bool
}

// HasTool reports whether the call is about one use of a tool.
func (c Call) HasTool() bool {
	return c.Kind == event.BeforeTool || c.Kind == event.PermissionRequest || c.Kind == event.AfterTool
}
