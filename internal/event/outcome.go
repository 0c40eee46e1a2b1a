package event

// Outcome is how a tool call ended.
type Outcome string

// The outcomes. The zero value means that the client does not say.
const (
	CallSucceeded Outcome = "succeeded"
	CallFailed    Outcome = "failed"
)
