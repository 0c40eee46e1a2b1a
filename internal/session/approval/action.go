package approval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/gatepost/gatepost/internal/event"
)

// Action is one tool call of a run.
type Action struct {
	// Dir is the folder that the agent is in.
	Dir string
	// Events are the call's neutral events. Only Tool, Args and Cwd count.
	Events []event.Event
	// Content identifies what an external write would let out. An approval covers no other.
	Content string
	// Changes holds the keys of changes to the checks, which count from their approval on.
	Changes []string
	// Prompted says that the client puts the call to the person itself.
	Prompted bool
	// Preview, if set, says what an external write would let out. It may run checks.
	Preview func(context.Context) []string

	// previewed is what Preview said, if it was asked.
	previewed []string
}

// Key identifies the exact action, file contents included, in its folder. It is
// the same before and after the call.
func (a Action) Key() string {
	sum := sha256.New()
	encoder := json.NewEncoder(sum)
	for _, e := range a.Events {
		_ = encoder.Encode([]any{cmp.Or(e.Cwd, a.Dir), e.Tool, e.Args}) // Args came from JSON.
	}
	for _, key := range a.Changes {
		_ = encoder.Encode(key)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
