package replay

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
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

// counter counts texts in bounded memory.
type counter map[string]int

// add makes room, when the counter is full, by forgetting the rarest texts.
func (c counter) add(text string) {
	const maxTexts = 2000
	if c[text]++; len(c) > maxTexts {
		for _, rare := range c.top(len(c))[maxTexts/2:] {
			delete(c, rare.Text)
		}
	}
}

func (c counter) top(limit int) []Count {
	counts := make([]Count, 0, len(c))
	for text, calls := range c {
		counts = append(counts, Count{text, calls})
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Text, b.Text)) })
	return counts[:min(len(counts), limit)]
}

// tally adds up decisions. It is safe for concurrent use.
type tally struct {
	mu                                      sync.Mutex
	totals                                  Result
	rules, exceptions, uncertain, undecided counter
	examples                                map[string]counter
}

func newTally() *tally {
	return &tally{
		rules: counter{}, exceptions: counter{}, uncertain: counter{}, undecided: counter{},
		examples: map[string]counter{},
	}
}

func (t *tally) add(d decision) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.totals.Calls++; d.Error != "" {
		t.undecided.add(text.Clip(secret.Scrub(d.Error), 300))
		return
	}
	if d.doubt != "" {
		t.uncertain.add(d.doubt)
	}
	if d.Decision == event.Allow {
		return
	}
	if t.totals.Stopped++; d.Decision == event.Deny {
		t.totals.Denied++
	}
	var rules []string
	for _, objection := range d.Objections {
		rules = append(rules, objection.Rule)
	}
	for _, rule := range slices.Compact(slices.Sorted(slices.Values(rules))) {
		if t.rules.add(rule); t.examples[rule] == nil {
			t.examples[rule] = counter{}
		}
		t.examples[rule].add(d.subject)
	}
	for _, exception := range slices.Compact(slices.Sorted(slices.Values(d.exceptions))) {
		t.exceptions.add(exception)
	}
}

func (t *tally) result() *Result {
	result := t.totals
	result.Rules = []Rule{}
	for _, rule := range t.rules.top(len(t.rules)) {
		result.Rules = append(result.Rules, Rule{rule.Text, rule.Calls, t.examples[rule.Text].top(3)})
	}
	result.Exceptions = t.exceptions.top(10)
	result.Uncertain, result.Undecided = t.uncertain.top(10), t.undecided.top(10)
	return &result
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
