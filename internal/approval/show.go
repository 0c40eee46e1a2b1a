package approval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/secret"
	"github.com/gatepost/gatepost/internal/text"
)

// maxContentBytes is how much of a file's new content a request keeps.
const maxContentBytes = 8 << 10

// String shows the request as the person must see it before answering. It is
// safe on a terminal, and no line of the action can pass for one of gatepost's.
func (r Request) String() string {
	lines := []string{fmt.Sprintf("Request %s of run %s in %s", r.ID, r.RunID, text.Line(r.Project))}
	for _, reason := range r.Reasons {
		lines = append(lines, "Stopped as "+text.Line(reason))
	}
	lines = append(lines, "Expires "+r.Expires.Local().Format(time.DateTime), "")
	action := r.action(true)
	lines = append(lines, action...)
	if shown := strings.Join(action, "\n"); len(action) > 20 || len(shown) > 1500 {
		lines = append(lines, "", fmt.Sprintf("The action has %d lines and %d bytes: scroll up and read all of it.", len(action), len(shown)))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Subject names the action on one short line.
func (r Request) Subject() string {
	var subjects []string
	for _, e := range r.Events {
		subjects = append(subjects, cmp.Or(e.Subject(), e.Tool))
	}
	return text.Line(text.Clip(strings.Join(subjects, ", "), 200))
}

// action lists each event's tool, folder and arguments.
func (r Request) action(withContent bool) []string {
	var lines []string
	for _, e := range r.Events {
		lines = append(lines, text.Line(e.Tool+" in "+e.Cwd))
		for _, name := range slices.Sorted(maps.Keys(e.Args)) {
			value, isText := e.Args[name].(string)
			if !isText {
				encoded, _ := json.MarshalIndent(e.Args[name], "", "  ") // Args came from JSON.
				value = string(encoded)
			}
			if name == "content" && !withContent {
				value = "(shown by gatepost approve)"
			}
			if !strings.Contains(value, "\n") {
				lines = append(lines, "  "+text.Line(name+": "+value))
				continue
			}
			lines = append(lines, "  "+text.Line(name)+":")
			for line := range strings.Lines(value) {
				lines = append(lines, "  | "+text.Terminal(strings.TrimSuffix(line, "\n")))
			}
		}
	}
	return lines
}

// maskArgs copies the arguments without credentials, and with no more than the
// start of a file's content.
func maskArgs(args map[string]any) map[string]any {
	masked := make(map[string]any, len(args))
	for name, value := range args {
		if content, isText := value.(string); isText && name == "content" && len(content) > maxContentBytes {
			start := text.Clip(secret.Redact(content[:min(len(content), 4*maxContentBytes)]), maxContentBytes)
			masked[name] = fmt.Sprintf("%s\n(the start of %d bytes)", start, len(content))
		} else {
			masked[name] = mask(name, value)
		}
	}
	return masked
}

// mask copies a JSON value. The name of a field can tell that it is a credential.
func mask(name string, value any) any {
	switch value := value.(type) {
	case string:
		masked := secret.Redact(value)
		if label := name + "="; masked == value && strings.HasPrefix(secret.Redact(label+value), label+secret.Mask) {
			return secret.Mask
		}
		return masked
	case map[string]any:
		masked := make(map[string]any, len(value))
		for field, inner := range value {
			masked[secret.Redact(field)] = mask(field, inner)
		}
		return masked
	case []any:
		masked := make([]any, len(value))
		for i, inner := range value {
			masked[i] = mask(name, inner)
		}
		return masked
	}
	return value
}
