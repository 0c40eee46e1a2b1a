package replay

import (
	"fmt"
	"io"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"
)

// Result is what the present policy makes of past calls.
type Result struct {
	Files int `json:"files"`
	Calls int `json:"calls"`
	// Stopped counts the calls that need approval and those that are Denied.
	Stopped int `json:"stopped"`
	Denied  int `json:"denied"`
	// Rules has the rule that stops most first. One call can count for several.
	Rules []Rule `json:"rules"`
	// Exceptions are entries for before_tool.allow, with the calls that each applies to.
	Exceptions []Count `json:"exceptions"`
	// Uncertain counts, by reason, the calls that a hook might have decided otherwise.
	Uncertain []Count `json:"uncertain"`
	// Undecided counts, by error, the calls that got no decision. They are not among the stopped.
	Undecided       []Count `json:"undecided"`
	UnreadableLines int     `json:"unreadable_lines"`
}

// Rule is a rule with the calls that it stops.
type Rule struct {
	Rule     string  `json:"rule"`
	Calls    int     `json:"calls"`
	Examples []Count `json:"examples"`
}

// Count is a text with the number of calls that it stands for.
type Count struct {
	Text  string `json:"text"`
	Calls int    `json:"calls"`
}

// WriteText writes the result for people.
func (r *Result) WriteText(w io.Writer) error {
	var out strings.Builder
	list := func(heading string, counts []Count) {
		if len(counts) > 0 {
			fmt.Fprintf(&out, "\n%s\n", text.Line(heading))
		}
		for _, count := range counts {
			fmt.Fprintf(&out, "%7d  %s\n", count.Calls, text.Line(count.Text))
		}
	}
	if r.Calls == 0 {
		fmt.Fprintf(&out, "No calls were found (files read: %d).\n", r.Files)
	} else {
		fmt.Fprintf(&out, "%d of %d calls would be stopped (%.1f%%): %d to ask for approval, and %d denied.\n",
			r.Stopped, r.Calls, 100*float64(r.Stopped)/float64(r.Calls), r.Stopped-r.Denied, r.Denied)
	}
	for _, rule := range r.Rules {
		list(fmt.Sprintf("%s stops %d, such as:", rule.Rule, rule.Calls), rule.Examples)
	}
	list("The narrowest entries for before_tool.allow, with the stops that each applies to:", r.Exceptions)
	list("A hook might have decided these calls otherwise, because:", r.Uncertain)
	list("These calls could not be decided:", r.Undecided)
	if r.UnreadableLines > 0 {
		fmt.Fprintf(&out, "\nLines that could not be read: %d\n", r.UnreadableLines)
	}
	_, err := io.WriteString(w, out.String())
	return err
}
