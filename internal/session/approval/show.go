package approval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/redact"
)

// String shows the request as the person must see it before answering. It is
// safe on a terminal, and no line of the action can pass for one of gatepost's.
func (r Request) String() string {
	lines := []string{fmt.Sprintf("Request %s of run %s in %s", r.ID, r.RunID, text.Line(r.Project))}
	for _, reason := range r.Reasons {
		lines = append(lines, "- "+text.Line(reason))
	}
	lines = append(lines, "- expires "+r.Expires.Local().Format(time.DateTime), "")
	action := r.action(true)
	lines = append(lines, action...)
	if shown := strings.Join(action, "\n"); len(action) > 20 || len(shown) > 1500 {
		const advice = "The action has %d lines and %d bytes: scroll up and read all of it."
		lines = append(lines, "", fmt.Sprintf(advice, len(action), len(shown)))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Subject names the action on one short line.
func (r Request) Subject() string {
	var subjects []string
	for _, e := range r.Events {
		e.Args = redact.Args(e.Args, redact.Ledger)
		subjects = append(subjects, cmp.Or(e.Subject(), e.Tool))
	}
	return text.Line(text.Clip(strings.Join(subjects, ", "), 200))
}

// action lists each event's tool, folder and arguments.
func (r Request) action(withContent bool) []string {
	var lines []string
	for _, e := range r.Events {
		lines = append(lines, text.Line(e.Tool+" in "+e.Cwd))
		if !withContent {
			e.Args = redact.Args(e.Args, redact.Chat)
		}
		for _, name := range slices.Sorted(maps.Keys(e.Args)) {
			value, isText := e.Args[name].(string)
			if !isText {
				encoded, _ := json.MarshalIndent(e.Args[name], "", "  ") // Args came from JSON.
				value = string(encoded)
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
