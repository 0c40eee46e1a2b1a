package clients_test

import (
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/event"
)

// checkDecode holds that a tool call is either an error or has something to
// judge, and that it can be refused either way.
func checkDecode(t *testing.T, client, eventName string, payload []byte) {
	t.Helper()
	call, err := clients.Decode(client, eventName, payload)
	if err == nil && call.HasTool() && len(call.Actions) == 0 {
		t.Fatalf("%s: a tool call without an action", payload)
	}
	for _, action := range call.Actions {
		if action.Tool == "" || action.Tool == event.Shell && action.Arg("command") == "" {
			t.Fatalf("%s: an empty action: %+v", payload, action)
		}
	}
	if reply := clients.Encode(
		call,
		agent.Answer{Deny: "no way"},
	); call.Kind == event.BeforeTool &&
		!strings.Contains(reply.Stdout, "no way") {
		t.Fatalf("%s: the refusal was lost: %+v", payload, reply)
	}
}

func FuzzDecode(f *testing.F) {
	for _, r := range recordings(f) {
		f.Add(r.client, r.event, r.payload)
	}
	f.Fuzz(checkDecode)
}

func TestEveryFieldMayHaveTheWrongType(t *testing.T) {
	for _, r := range recordings(t) {
		payload, err := agent.ParseObject(r.payload)
		if err != nil {
			t.Fatal(err)
		}
		spoil(payload, func() { checkDecode(t, r.client, r.event, []byte(payload.Line())) })
	}
}

// spoil gives each member in turn, however deep, a value of each type.
func spoil(object agent.Object, check func()) {
	for key, original := range object {
		spoil(object.Object(key), check)
		for _, wrong := range []any{nil, 7, true, "", []any{nil}, map[string]any{}} {
			object[key] = wrong
			check()
		}
		object[key] = original
	}
}
