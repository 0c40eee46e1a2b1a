package runs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/ledger"
)

// Description is an entry in words. Subject and Detail are not yet escaped.
type Description struct {
	// What is the event with its outcome, such as "before_tool shell: deny".
	What    string `json:"what"`
	Subject string `json:"subject,omitempty"`
	Detail  string `json:"detail,omitempty"`
}

// Describe puts an entry into words.
func Describe(entry ledger.Entry) Description {
	d := Description{
		What:    join(" ", string(entry.Event), entry.Tool, entry.Check),
		Subject: entry.Subject,
		Detail:  entry.Result,
	}
	if entry.Event == ledger.Check && len(entry.Command) > 0 {
		d.Subject = strings.Join(entry.Command, " ")
	}
	notes := []string{entry.Reason}
	if entry.Observed {
		notes = append(notes, "observed only")
	}
	if entry.Approval != "" {
		notes = append(notes, "request "+entry.Approval)
	}
	if entry.By != "" {
		notes = append(notes, "by "+entry.By)
	}
	if entry.ExitCode != nil {
		notes = append(notes, fmt.Sprintf("exit %d", *entry.ExitCode))
	}
	if entry.DurationMS != nil {
		notes = append(notes, fmt.Sprintf("%d ms", *entry.DurationMS))
	}
	d.What = join(": ", d.What, string(entry.Decision), entry.Status)
	if aside := join(", ", notes...); aside != "" {
		d.What += " (" + aside + ")"
	}
	return d
}

// String returns one line that is safe on a terminal.
func (d Description) String() string {
	return text.Line(join("  ", d.What, text.Clip(d.Subject, 200), text.Clip(d.Detail, 300)))
}

func checkName(entry ledger.Entry) string { return join(" ", entry.Check, entry.Subject) }

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}
