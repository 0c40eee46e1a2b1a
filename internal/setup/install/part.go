package install

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/jsonedit"
)

// part is gatepost's share of one file. The exported fields are kept in the journal.
type part struct {
	// Client is empty for a file that belongs to no client, which has a Purpose.
	Client  string      `json:"client,omitempty"`
	Purpose string      `json:"purpose,omitempty"`
	Scope   agent.Scope `json:"scope"`
	Program string      `json:"program,omitempty"`

	file agent.File
}

// hooksIn is the part of a file that belongs to a client's hooks.
func hooksIn(file agent.File, client *agent.Client, target agent.Target) part {
	return part{Client: client.Owner().Name, Scope: target.Scope, Program: target.Program, file: file}
}

func (p part) purpose() string {
	if client, err := clients.Named(p.Client); err == nil {
		return "hooks for " + client.Title
	}
	return p.Purpose
}

// addTo returns a file's content with the part in it, in place of any earlier form.
func (p part) addTo(current []byte) ([]byte, error) {
	if p.file.Content != nil {
		if p.file.Gate != nil && current != nil && !p.isIn(current) {
			return nil, errors.New("gatepost did not write this file; move it away")
		}
		if bytes.Equal(bytes.ReplaceAll(current, []byte("\r\n"), []byte("\n")), p.file.Content) {
			return current, nil // As git checks it out on Windows.
		}
		return p.file.Content, nil
	}
	document, err := jsonedit.Parse(current)
	if err != nil {
		return nil, err
	}
	for _, setting := range p.file.Settings {
		if err := set(document, setting); err != nil {
			return nil, err
		}
	}
	for _, hook := range p.file.Hooks {
		if err := p.putHook(document, hook); err != nil {
			return nil, err
		}
	}
	return document.Bytes(), nil
}

func set(document *jsonedit.Document, setting agent.Setting) error {
	path := jsonedit.Keys(setting.Keys...)
	switch list, _ := document.Get(path).([]any); {
	case setting.Common && document.Get(path) != nil:
		return nil
	case !setting.Listed:
		return document.Set(path, setting.Value)
	case len(list) == 0 || slices.Contains(list, setting.Value):
		return nil
	default:
		return document.Set(path.Then(len(list)), setting.Value)
	}
}

// putHook keeps the place of an item that is all gatepost's, because Codex
// remembers by position which hooks are trusted.
func (p part) putHook(document *jsonedit.Document, hook agent.Hook) error {
	list := jsonedit.Keys("hooks", hook.Event)
	items, _ := document.Get(list).([]any)
	at := slices.IndexFunc(items, p.ownsItem)
	if at < 0 {
		at = len(items)
	}
	if err := document.Set(list.Then(at), hook.Item); err != nil {
		return err
	}
	p.removeHooks(document, list, at)
	return nil
}

// removeHooks takes gatepost's handlers out of one event's list, except for one item.
func (p part) removeHooks(document *jsonedit.Document, list jsonedit.Path, except int) {
	items, _ := document.Get(list).([]any)
	for i, item := range slices.Backward(items) {
		switch {
		case i == except:
		case p.ownsItem(item):
			document.Remove(list.Then(i))
		default:
			for j, handler := range slices.Backward(handlersOf(item)) {
				if p.ownsHandler(handler) {
					document.Remove(list.Then(i, "hooks", j))
				}
			}
		}
	}
}

// handlersOf returns the handlers of an item that is a group.
func handlersOf(item any) []any {
	group, _ := item.(map[string]any)
	return agent.Object(group).List("hooks")
}

func (p part) ownsItem(item any) bool {
	handlers := handlersOf(item)
	hasOthers := slices.ContainsFunc(handlers, func(handler any) bool { return !p.ownsHandler(handler) })
	return p.ownsHandler(item) || len(handlers) > 0 && !hasOthers
}

// ownsHandler knows a handler by the arguments that init gives it. One that the
// person wrote is theirs, even if it runs gatepost.
func (p part) ownsHandler(handler any) bool {
	fields, _ := handler.(map[string]any)
	command := agent.Object(fields).Text("command", "bash")
	return strings.Contains(command, " hook --agent "+p.Client+" --event ") && strings.Contains(command, " --from ")
}

// isIn reports whether a file has hooks that init wrote for the part's scope.
func (p part) isIn(content []byte) bool {
	if p.file.Content != nil {
		return bytes.Contains(content, []byte(agent.Generated))
	}
	return bytes.Contains(content, []byte(" hook --agent "+p.Client+" --event ")) &&
		bytes.Contains(content, []byte(" --from "+p.Scope))
}

// removeFrom returns a file's content without the part, which is nil if nothing
// else is in it. A file that belongs to no client is the person's once it exists.
func (p part) removeFrom(current []byte) ([]byte, error) {
	switch {
	case current == nil || p.Client == "":
		return current, nil
	case p.file.Content != nil && (p.isIn(current) || bytes.Equal(current, p.file.Content)):
		return nil, nil
	case p.file.Content != nil:
		return current, nil
	}
	document, err := jsonedit.Parse(current)
	if err != nil {
		return nil, err
	}
	unchanged := document.Bytes()
	events, _ := document.Get(jsonedit.Keys("hooks")).(map[string]any)
	for name := range events {
		p.removeHooks(document, jsonedit.Keys("hooks", name), -1)
	}
	p.unset(document, false)
	rest := document.Bytes()
	if bytes.Equal(rest, unchanged) {
		return current, nil
	}
	p.unset(document, true)
	if string(bytes.TrimSpace(document.Bytes())) == "{}" {
		return nil, nil
	}
	return rest, nil
}

// unset removes the settings that are common, or those that are not.
func (p part) unset(document *jsonedit.Document, common bool) {
	for _, setting := range p.file.Settings {
		path := jsonedit.Keys(setting.Keys...)
		list, _ := document.Get(path).([]any)
		switch at := slices.Index(list, setting.Value); {
		case setting.Common != common:
		case at >= 0:
			document.Remove(path.Then(at))
		case document.Holds(path, setting.Value):
			document.Remove(path)
		}
	}
}
