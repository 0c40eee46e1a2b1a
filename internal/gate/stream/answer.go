package stream

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// answer is one line with what the gate adds to it.
type answer struct {
	asked event.Event
	// object is the line if that is a JSON object.
	object []byte

	event.Verdict
	Gates []string     `json:"gates,omitempty"`
	Facts *facts.Input `json:"facts,omitempty"`
}

func (a *answer) parse(line []byte) error {
	if len(line) > event.MaxBytes {
		return fmt.Errorf("it is larger than %d MB", event.MaxBytes>>20)
	}
	if line[0] != '{' {
		return errors.New(`write one JSON object a line, such as {"tool":"shell","args":{"command":"ls"}}`)
	}
	err := json.Unmarshal(line, &a.asked)
	if _, malformed := errors.AsType[*json.SyntaxError](err); !malformed {
		a.object = line
	}
	return err
}

// writeJSON repeats the line's own members, in their order, and then the
// gate's. A line cannot supply any of the gate's.
func (a *answer) writeJSON(w io.Writer) error {
	var added bytes.Buffer
	if err := text.JSONEncoder(&added, "").Encode(a); err != nil {
		return err
	}
	line := []byte{'{'}
	for key, value := range gjson.ParseBytes(a.object).ForEach {
		switch key.Str {
		case "decision", "reason", "objections", "error", "excused", "observed", "unenforced", "grant", "gates",
			"facts", "":
		default:
			line = fmt.Appendf(line, "%s:%s,", key.Raw, value.Raw)
		}
	}
	_, err := w.Write(append(line, added.Bytes()[1:]...))
	return err
}

func (a *answer) writeText(w io.Writer) error {
	var lines []string
	say := func(format string, args ...any) {
		lines = append(lines, text.Line(secret.Redact(fmt.Sprintf(format, args...))))
	}
	headline := string(a.Decision)
	if a.Observed != "" && a.Observed != a.Decision {
		headline += fmt.Sprintf(", but %s if enforced", a.Observed)
	}
	if a.Reason != "" {
		headline += " (" + a.Reason + ")"
	}
	say("%s: %s", headline, text.Clip(secret.Redact(a.asked.Subject()), 200))
	if a.Error != "" {
		say("  error: %s", a.Error)
	}
	for _, o := range a.Objections {
		say("  %s [%s, %s]", o.Message, o.Class, o.Rule)
		if !strings.HasPrefix(o.Message, o.Fix+": ") { // An entry's own message starts both.
			say("    instead: %s", o.Fix)
		}
		say("    to allow: %s", o.Allow)
	}
	for _, o := range a.Unenforced {
		say("  only observed: %s [%s, %s]", o.Message, o.Class, o.Rule)
	}
	for _, o := range a.Excused {
		say("  excused by a setting: %s [%s, %s]", o.Message, o.Class, o.Rule)
	}
	if a.Facts != nil {
		describe(a.Facts, say)
		say("  gates evaluated: %s", strings.Join(a.Gates, ", "))
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

// describe says each fact in a line.
func describe(in *facts.Input, say func(string, ...any)) {
	for i, command := range in.Commands {
		via := ""
		if len(command.Wrappers) > 0 {
			via = " via " + strings.Join(command.Wrappers, ", ")
		}
		say("  command %d: %q%s", i, secret.RedactArgs(command.Argv), via)
	}
	for _, path := range in.Paths {
		say("  path: %s %s (%s)", path.Access, path.Path, path.Zone)
	}
	for _, request := range in.Requests {
		say("  request: %s %s", request.Method, request.URL)
	}
	for _, variable := range in.Variables {
		say("  variable: %s (%s)", variable.Name, variable.Use)
	}
	for _, credential := range in.Credentials {
		say("  written to %s: %s", credential.Path, credential.Kind)
	}
	for _, unseen := range in.Unseen {
		say("  unseen: %s (%s)", unseen.Detail, unseen.Kind)
	}
}
