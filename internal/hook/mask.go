package hook

import (
	"fmt"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
)

// maskOutput hides the credentials in a tool's output from the model. It is
// applied to every answer, so it holds also when the checks could not run.
func maskOutput(invocation Invocation, call agent.Call, answer agent.Answer) agent.Answer {
	if call.Kind != event.AfterTool {
		return answer
	}
	output, changed := hideCredentials(call.Output)
	if !changed || newSession(invocation, call, new(deadline)).config().Mode == config.Observe {
		return answer
	}
	answer.Output = output
	answer.Context = lines(fmt.Sprintf("gatepost replaced the credentials in this output with %s. "+
		"The files still hold the real values, so do not write that placeholder into them.", secret.Mask),
		answer.Context)
	return answer
}

// hideCredentials returns a copy of decoded JSON with every text masked. It keeps
// the shape, because Claude Code ignores an output of any other.
func hideCredentials(value any) (hidden any, changed bool) {
	hide := func(part any) any {
		part, partChanged := hideCredentials(part)
		changed = changed || partChanged
		return part
	}
	switch value := value.(type) {
	case string:
		masked := secret.Hide(value)
		return masked, masked != value
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = hide(item)
		}
		return list, changed
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = hide(member)
		}
		return object, changed
	}
	return value, false
}
