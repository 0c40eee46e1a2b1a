// Package tool turns one use of a client's tool into neutral events. Each
// method of [Use] is a kind of tool and takes the names of its arguments, so
// that an adapter's tool table is a switch with a line for each tool. It is
// an error if what the tool acts on is missing, or an argument has the wrong type.
package tool

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/event"
)

// Use is one call of a tool, in the client's terms.
type Use struct {
	Name string
	// Input is usually an object, but some tools take bare text.
	Input any
	err   error
}

// Table maps a use to its events. It ends with [Use.Other].
type Table func(*Use) []event.Event

// Actions looks a use up in the table. Without an error there is at least one.
func (table Table) Actions(name string, input any) ([]event.Event, error) {
	if name == "" {
		return nil, errors.New("the payload names no tool")
	}
	use := &Use{Name: name, Input: input}
	actions := table(use)
	if len(actions) == 0 {
		use.Failf("it names nothing to act on")
	}
	if use.err != nil {
		return nil, fmt.Errorf("the tool %q: %w", name, use.err)
	}
	return actions, nil
}

// Args returns the input as an object, which is nil if it is none.
func (u *Use) Args() agent.Object {
	args, _ := u.Input.(map[string]any)
	return args
}

// Each applies read to every object in the list at key, as to a use of its own.
func (u *Use) Each(key string, read Table) (actions []event.Event) {
	for _, item := range u.Args().List(key) {
		part := &Use{Name: u.Name, Input: item}
		if actions = append(actions, read(part)...); part.err != nil {
			u.Failf("%w", part.err)
		}
	}
	return actions
}

// Required returns an argument that must be text and not empty. In the key, |
// separates spellings of one argument, which must agree if several are given.
func (u *Use) Required(key string) string {
	text := u.Optional(key)
	if text == "" {
		u.Failf("the argument %q is missing or empty", key)
	}
	return text
}

// Optional returns an argument that must be text if it is given.
func (u *Use) Optional(key string) string {
	text, _ := u.lookUp(u.Args(), key)
	return text
}

// Several returns an argument that is text or a list of texts, if it is given.
func (u *Use) Several(key string) []string {
	var texts []string
	for spelling := range strings.SplitSeq(key, "|") {
		list, isList := u.Args()[spelling].([]any)
		if isList {
			items := u.Args().Texts(spelling)
			if texts = append(texts, items...); len(items) != len(list) {
				u.Failf("the argument %q is not a list of texts", spelling)
			}
		} else if text := u.Optional(spelling); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// content returns the new text of the file at path. Where it is not under key,
// every other text in args stands in, so a renamed argument hides nothing.
func (u *Use) content(args agent.Object, key, path string) string {
	if text, found := u.lookUp(args, key); found {
		return text
	}
	others := slices.DeleteFunc(textsIn(map[string]any(args)), func(text string) bool { return text == path })
	return strings.Join(others, "\n")
}

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, textsIn(value[key])...)
		}
	}
	return texts
}

func (u *Use) lookUp(args agent.Object, key string) (text string, found bool) {
	for spelling := range strings.SplitSeq(key, "|") {
		if !args.Has(spelling) {
			continue
		}
		value, ok := args[spelling].(string)
		if !ok {
			u.Failf("the argument %q is not text", spelling)
		} else if found && value != text {
			u.Failf("the arguments %q disagree", key)
		}
		text, found = value, true
	}
	return text, found
}

// Failf makes the use an error. The first failure is the one reported.
func (u *Use) Failf(format string, args ...any) {
	if u.err == nil {
		u.err = fmt.Errorf(format, args...)
	}
}

// Internal is a plan, a to-do list, a question, a skill or the start of a subagent.
func (u *Use) Internal() []event.Event { return one(event.Internal, agent.Object{"name": u.Name}) }

// Other is a tool with no neutral form. Policy gets its own name and arguments.
func (u *Use) Other() []event.Event {
	switch u.Name {
	case event.Shell, event.Read, event.Write, event.Edit, event.Delete, event.Search,
		event.WebFetch, event.WebSearch, event.MCP, event.Internal:
		return one("client:"+u.Name, u.Args()) // It only shares a neutral tool's name.
	}
	return one(u.Name, u.Args())
}

func one(tool string, args agent.Object) []event.Event {
	return []event.Event{{Tool: tool, Args: args}}
}

// Unwrap returns the object that input spells out, if it is JSON text, and
// otherwise input itself.
func Unwrap(input any) any {
	if text, isText := input.(string); isText {
		if object, err := agent.ParseObject([]byte(text)); err == nil {
			return map[string]any(object)
		}
	}
	return input
}
