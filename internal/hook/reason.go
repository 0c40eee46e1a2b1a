package hook

import (
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/redact"
)

// Bounds that keep a reason short enough to be read whole.
const (
	maxObjections     = 5
	maxObjectionBytes = 600
)

// answer turns the final verdict on a tool call into what the agent is told.
func (s *session) answer(d decision, resolution approval.Resolution) agent.Answer {
	verdict := resolution.Verdict
	verdict.Error = safe(verdict.Error)
	answer := agent.Answer{Verdict: &verdict}
	switch {
	case verdict.Decision == event.Allow && verdict.WouldBe().Decision != event.Allow:
		answer.Notice = lines("gatepost only observes here. It would have stopped this call:",
			listObjections(verdict.WouldBe()), d.why)
	case verdict.Decision == event.Allow:
		answer.Grant = verdict.Grant
	case d.split:
		answer.Deny = lines("gatepost stopped this call:", listObjections(verdict), d.why)
	case verdict.Error != "":
		answer.Deny = undecidedReason(verdict.Error)
	case verdict.Decision != event.NeedsApproval:
		answer.Deny = lines("gatepost denied this call:", listObjections(verdict),
			"Do not retry it or reach the same end another way. Go on without it, or tell the person why it is needed.")
	case s.call.CanAsk:
		answer.Ask = lines("gatepost: this call needs the person's approval:",
			listObjections(verdict), s.waysToAllow(d, resolution))
	default:
		answer.Deny = lines("gatepost stopped this call, which needs the person's approval:",
			listObjections(verdict), s.waysToAllow(d, resolution),
			"Tell the person, and do not work around it. Once it is approved, make exactly the same call again.")
	}
	return answer
}

func undecidedReason(cause string) string {
	return "gatepost could not decide, so it stopped this call: " + cause +
		"\nTell the person. They can correct the cause in their editor; gatepost doctor checks the set-up."
}

func listObjections(verdict event.Verdict) string {
	var list []string
	for i, objection := range verdict.Objections {
		if i == maxObjections {
			list = append(list, fmt.Sprintf("- and %d more", len(verdict.Objections)-i))
			break
		}
		line := oneLine(objection.Message)
		if objection.Fix != "" {
			line += "; " + oneLine(objection.Fix)
		}
		list = append(list, fmt.Sprintf("- %s [%s, %s]", line, oneLine(objection.Class), oneLine(objection.Rule)))
	}
	return strings.Join(list, "\n")
}

func oneLine(message string) string {
	masked := secret.Redact(message)
	line := text.Line(text.Clip(masked, maxObjectionBytes))
	if redact.HidesSyntax(message, masked) {
		line += " (" + redact.HiddenSyntax + ")"
	}
	return line
}

// waysToAllow tells the person how to let a call that needs approval through.
func (s *session) waysToAllow(d decision, resolution approval.Resolution) string {
	var ways string
	if id := resolution.ID; id != "" {
		ways = fmt.Sprintf("In their own terminal, `gatepost approve %s` lets it through once", id)
		if resolution.Verdict.Reason != event.Tamper && d.why == "" {
			ways += fmt.Sprintf(" and `gatepost allow %s` from now on", id)
		}
		ways += "."
	} else if objections := resolution.Verdict.Objections; len(objections) > 0 {
		ways = oneLine(objections[0].Allow)
	}
	return lines(d.why, ways, s.trustNotice())
}

// trustNotice says what the project's configuration would do if it were trusted.
func (s *session) trustNotice() string {
	settings, err := s.settings()
	if err != nil || len(settings.HeldBack) == 0 {
		return ""
	}
	return "gatepost.yaml is not trusted as it stands, " +
		"so these are held back until the person runs `gatepost trust`: " +
		strings.Join(settings.HeldBack, ", ") + "."
}
