package config

import (
	"errors"

	"github.com/gatepost/gatepost/internal/event"
)

// Context is text that is injected into the agent's context.
type Context struct {
	// Mode puts the text before or after gatepost's own lines. Unset appends.
	Mode    ContextMode `yaml:"mode,omitempty"`
	Content string      `yaml:"content,omitempty"`
	// ContentFile is relative to the folder of the configuration that names it.
	ContentFile string    `yaml:"content_file,omitempty"`
	Condition   Condition `yaml:"condition,omitempty"`
}

// Validate refuses an entry with no text, or with two.
func (c *Context) Validate() error {
	if (c.Content == "") == (c.ContentFile == "") {
		return errors.New("a context entry needs either content or content_file")
	}
	return nil
}

// Condition limits a context entry to some agents or events.
type Condition struct {
	// AgentName matches the subagent's or agent's name, or the client's.
	AgentName List[string]       `yaml:"agent_name,omitempty"`
	Event     List[ContextEvent] `yaml:"event,omitempty"`
}

// ContextMode says where a context entry goes.
type ContextMode string

// The places of a context entry.
const (
	Prepend ContextMode = "prepend"
	Append  ContextMode = "append"
)

// Values implements [Enum].
func (ContextMode) Values() []string { return []string{string(Prepend), string(Append)} }

// ContextEvent is an event at which context can be injected.
type ContextEvent event.Kind

// Values implements [Enum].
func (ContextEvent) Values() []string {
	return []string{
		string(event.SessionStart), string(event.AfterCompact), string(event.SubagentStart), string(event.PromptSubmit),
	}
}
