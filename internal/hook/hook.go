// Package hook is the life of a run as an agent's hooks show it. It gates tool
// calls and prompts, verifies what changed, sends an agent back while its work
// fails, and records all of it.
//
// Before a tool call, anything that goes wrong stops the call, except a failure
// to record it. At other moments a failure is reported and stops nothing.
package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/stack"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
)

// Invocation is how a client's configuration started the hook.
type Invocation struct {
	// Agent and Event name the client and its event, where the payload does not.
	Agent, Event string
	// From tells apart configurations that may fire for the same call.
	From string
	// Catalog holds the checks that rules may name.
	Catalog []*checks.Check
	// Dir is the working folder.
	Dir string
	// Fault is what is wrong with the command line, if anything. It is answered
	// in the client's protocol like any other failure.
	Fault error
}

// Serve answers the payload on stdin. It always returns a reply, and before a
// tool call it does so within [GateDeadline] plus any wait for an approval.
func Serve(ctx context.Context, invocation Invocation, stdin io.Reader) agent.Reply {
	go prepareRecords()
	var decoded atomic.Pointer[agent.Call]
	answer, err := supervise(ctx, func(ctx context.Context, deadline *deadline) (agent.Answer, error) {
		payload, readErr := readPayload(stdin)
		call, err := clients.Decode(invocation.Agent, invocation.Event, payload)
		decoded.Store(&call)
		for _, err := range []error{invocation.Fault, readErr, err} {
			if err != nil {
				return agent.Answer{}, err
			}
		}
		return handle(ctx, newSession(invocation, call, deadline))
	})
	call := decoded.Load()
	if call == nil {
		guessed, _ := clients.Decode(invocation.Agent, invocation.Event, nil)
		call = &guessed
	}
	if err != nil {
		answer = failure(call.Kind, err)
	}
	answer = maskOutput(invocation, *call, answer)
	reply := clients.Encode(*call, answer)
	if reply.Stderr == "" && answer.Notice != "" {
		reply.Stderr = answer.Notice + "\n" // For the log of a client that shows no notices.
	}
	return reply
}

// prepareRecords has another processor do what the first record would wait for:
// loading the time zone, and building an encoder for each type.
func prepareRecords() {
	stack.Reserve()
	_, _ = json.Marshal([]any{time.Now(), ledger.Entry{}, callState{}, []event.Event{}}) // The result is not wanted.
}

// readPayload returns no payload with an error, so the flags decide the reply's form.
func readPayload(stdin io.Reader) ([]byte, error) {
	payload, err := io.ReadAll(io.LimitReader(stdin, event.MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the payload: %w", err)
	}
	if len(payload) > event.MaxBytes {
		return nil, fmt.Errorf("the payload is larger than the limit of %d MiB", event.MaxBytes>>20)
	}
	return payload, nil
}

func handle(ctx context.Context, s *session) (answer agent.Answer, err error) {
	defer s.close()
	switch s.call.Kind {
	case "":
	case event.BeforeTool, event.PermissionRequest:
		answer = s.beforeTool(ctx)
	case event.AfterTool:
		answer, err = s.afterTool(ctx)
	default:
		answer, err = s.once(ctx, s.lifecycle)
	}
	answer.Notice = lines(answer.Notice, s.problemReport())
	return answer, err
}

func (s *session) lifecycle(ctx context.Context) (agent.Answer, error) {
	switch s.call.Kind {
	case event.SessionStart, event.AfterCompact, event.SubagentStart:
		return s.start(ctx)
	case event.PromptSubmit:
		return s.prompt(ctx)
	case event.TurnStop:
		return s.turnStop(ctx)
	case event.SubagentStop:
		return s.subagentStop(ctx)
	case event.SessionStop:
		return agent.Answer{}, s.sessionStop(ctx)
	default:
		s.recordMoment(ctx)
		return agent.Answer{}, nil
	}
}

// failure is the answer of a hook that could not do its work.
func failure(kind event.Kind, err error) agent.Answer {
	cause := safe(err.Error())
	verdict := event.Verdict{Decision: event.Deny, Error: cause}
	answer := agent.Answer{Verdict: &verdict}
	switch kind {
	case event.BeforeTool, event.PermissionRequest:
		answer.Deny = undecidedReason(cause)
	case event.AfterTool, event.TurnStop:
		answer.Notice = "gatepost could not check the changed files, so they are not verified: " + cause
		answer.Context = answer.Notice
	default:
		answer.Notice = "gatepost: " + cause
		answer.Context = answer.Notice
	}
	return answer
}

// safe prepares text that may quote a command or a file for a message.
func safe(message string) string { return text.Terminal(secret.Redact(message)) }

// lines joins the texts that are not empty.
func lines(texts ...string) (joined string) {
	for _, line := range texts {
		if joined != "" && line != "" {
			joined += "\n"
		}
		joined += line
	}
	return joined
}
