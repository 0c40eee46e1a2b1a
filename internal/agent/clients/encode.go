package clients

import (
	"cmp"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/generic"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// maxNoticeBytes keeps a notice from crowding out what the model is told.
const maxNoticeBytes = 2000

// Encode turns an answer into the reply that the call's client obeys. Ask
// becomes a refusal where the client cannot ask, a part of the answer that has no
// meaning at the call's moment is left out, and long text is cut at its end.
func Encode(call agent.Call, answer agent.Answer) agent.Reply {
	client, _ := Named(call.Client)
	client = cmp.Or(client, generic.Client)
	answer = applicable(call, answer)
	if !client.Prefaces {
		answer.Preface, answer.Context = "", paragraphs(answer.Preface, answer.Context)
	}
	answer.Notice = text.Clip(answer.Notice, maxNoticeBytes)
	room := agent.MaxTextBytes
	for _, part := range []*string{&answer.Deny, &answer.Ask, &answer.Continue} {
		*part = text.Clip(*part, room)
		room -= len(*part)
	}
	if !client.Unlimited {
		answer.Context = text.Clip(answer.Context, room)
	}
	return client.Reply(call, answer)
}

// applicable leaves at most one of Deny, Ask, Grant and Continue.
func applicable(call agent.Call, answer agent.Answer) agent.Answer {
	if answer.Deny != "" || !call.CanAsk {
		answer.Deny, answer.Ask = cmp.Or(answer.Deny, answer.Ask), ""
	}
	beforeTool := call.Kind == event.BeforeTool || call.Kind == event.PermissionRequest
	answer.Grant = answer.Grant && beforeTool && answer.Deny+answer.Ask == ""
	if call.Kind != event.AfterTool || call.Output == nil {
		answer.Output = nil
	}
	switch call.Kind {
	case event.BeforeTool, event.PermissionRequest, event.PromptSubmit:
		answer.Continue = ""
	case event.TurnStop, event.SubagentStop:
		answer.Deny, answer.Ask = "", ""
	default:
		answer.Deny, answer.Ask, answer.Continue = "", "", ""
	}
	if !call.TakesContext {
		answer.Preface, answer.Context = "", ""
	}
	return answer
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimRight(first, "\n") + "\n\n" + second
}
