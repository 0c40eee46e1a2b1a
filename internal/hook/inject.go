package hook

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
)

const (
	bytesPerToken = 4
	// longContextTokens is where injected text starts to cost more than it gives.
	longContextTokens = 2000
)

// inject returns the context entries that apply to the call, in their order,
// around gatepost's own lines.
func (s *session) inject(cfg *config.Config, own string) agent.Answer {
	var before, after []string
	size := 0
	for _, entry := range cfg.Context {
		if !applies(entry.Condition, s.call) {
			continue
		}
		content, err := s.contentOf(entry)
		if err != nil {
			s.note("read a context file", err)
			continue
		}
		size += len(content)
		if entry.Mode == config.Prepend {
			before = append(before, content)
		} else {
			after = append(after, content)
		}
	}
	if own != "" {
		after = slices.Insert(after, 0, own)
	}
	answer := agent.Answer{Preface: strings.Join(before, "\n\n"), Context: strings.Join(after, "\n\n")}
	if tokens := size / bytesPerToken; tokens > longContextTokens {
		answer.Notice = fmt.Sprintf("gatepost: the context entries come to about %d tokens. "+
			"Keep them under %d: most clients cut longer text.", tokens, longContextTokens)
	}
	return answer
}

// applies reports whether a context entry is meant for the call. One that names
// no event is for every start, but not for every prompt.
func applies(condition config.Condition, call agent.Call) bool {
	named := func(name string) bool {
		return strings.EqualFold(name, call.AgentName) || strings.EqualFold(name, call.Client)
	}
	if len(condition.AgentName) > 0 && !slices.ContainsFunc(condition.AgentName, named) {
		return false
	}
	if len(condition.Event) == 0 {
		return call.Kind != event.PromptSubmit
	}
	return slices.Contains(condition.Event, config.ContextEvent(call.Kind))
}

func (s *session) contentOf(entry config.Context) (string, error) {
	if entry.ContentFile == "" {
		return strings.TrimSpace(entry.Content), nil
	}
	content, err := os.ReadFile(config.Path(s.root, entry.ContentFile))
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(strings.ReplaceAll(string(text.UTF8(content)), "\r\n", "\n")), nil
}
