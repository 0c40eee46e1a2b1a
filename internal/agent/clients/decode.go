package clients

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/generic"
	"github.com/gatepost/gatepost/internal/event"
)

// Decode reads one hook payload. The flags say whose configuration ran the hook
// and for which event; either may be empty, and the payload outranks both.
//
// With an error the call still has the best-known Client, Kind and Native, so
// that [Encode] can refuse it. An event that cannot be told counts as BeforeTool.
func Decode(agentFlag, eventFlag string, data []byte) (agent.Call, error) {
	payload, payloadErr := agent.ParseObject(data)
	client, clientErr := sender(payload, agentFlag)
	call := agent.Call{Client: client.Name, Payload: payload}
	eventErr := setEvent(&call, client, cmp.Or(client.EventOf(payload), eventFlag))
	if err := cmp.Or(payloadErr, clientErr, eventErr); err != nil {
		return call, err
	}
	err := client.Read(&call)
	for i, action := range call.Actions {
		if action.Cwd != "" {
			call.Actions[i].Cwd = agent.JoinPath(call.Cwd, action.Cwd)
		}
	}
	return call, err
}

// sender returns the client that sent the payload. With an error it is the
// generic one, whose refusal exits 2, which every client takes for a refusal.
func sender(payload agent.Object, configured string) (*agent.Client, error) {
	for _, client := range All() {
		if client.Sent(payload, configured) {
			return client, nil
		}
	}
	if configured == "" {
		return generic.Client, errors.New("cannot tell which agent sent the payload; name it with --agent")
	}
	client, err := Named(configured)
	return cmp.Or(client, generic.Client), err
}

func setEvent(call *agent.Call, client *agent.Client, name string) (err error) {
	at := slices.IndexFunc(client.Events, func(e agent.Event) bool { return e.Name == name })
	if at < 0 {
		at = slices.IndexFunc(client.Events, func(e agent.Event) bool { return e.Kind == event.BeforeTool })
		err = fmt.Errorf("unknown %s event %.80q", client.Name, name)
		if name == "" {
			err = errors.New("the payload names no event; name it with --event")
		}
	}
	known := client.Events[at]
	call.Native, call.Kind, call.Outcome = known.Name, known.Kind, known.Outcome
	call.CanAsk, call.TakesContext = known.Ask, known.Context
	return err
}
