package runs

import (
	"cmp"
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

// Lines says what was produced, how it was checked and what is open, naming at
// most limit things of a kind. The lines are safe on a terminal.
func (s Summary) Lines(limit int) []string {
	var lines []string
	add := func(label string, items ...string) {
		items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" })
		for _, item := range items[:min(len(items), limit)] {
			lines = append(lines, label+": "+text.Line(text.Clip(item, 300)))
		}
		if len(items) > limit {
			lines[len(lines)-1] += fmt.Sprintf(" (and %d more)", len(items)-limit)
		}
	}
	add("Goal", s.Goal)
	files := each(s.Artifacts, func(f File) string { return join(": ", f.Path+" is "+string(f.State), f.Finding) })
	add("File", files...)
	add("Not verified", s.Reason)
	if s.MovedOn {
		add("Not verified", "the checks passed, but the project has changed since")
	}
	add("Silenced", s.Silenced...)
	results := each(s.Checks, func(e ledger.Entry) string { return checkName(e) + " " + e.Status })
	add("Checks", strings.Join(results, ", "))
	add("Done outside", s.Published...)
	add("Waits for approval", each(s.Waiting, func(e ledger.Entry) string { return e.Approval + " " + e.Subject })...)
	add("Decision", newestFirst(s.Decisions)...)
	add("Blocker", newestFirst(s.Blockers)...)
	add("Next", s.nextAction())
	return lines
}

// nextAction is the agent's own note, or else what follows from the state.
func (s Summary) nextAction() string {
	var derived string
	switch {
	case s.Status == Failed:
		derived = "fix what the checks report"
	case s.Status == Unverified:
		derived = "have the unverified files checked"
	case len(s.Waiting) > 0:
		derived = "a person answers request " + s.Waiting[0].Approval
	}
	return cmp.Or(s.Next, derived)
}

func each[T any](items []T, describe func(T) string) []string {
	described := make([]string, len(items))
	for i, item := range items {
		described[i] = describe(item)
	}
	return described
}

func newestFirst(notes []string) []string {
	notes = slices.Clone(notes)
	slices.Reverse(notes)
	return notes
}
