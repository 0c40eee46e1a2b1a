package replay

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// counter counts texts in bounded memory.
type counter map[string]int

// add makes room, when the counter is full, by forgetting the rarest texts.
func (c counter) add(text string) {
	const maxTexts = 2000
	c[text]++
	if len(c) > maxTexts {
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
	t.totals.Calls++
	if d.Error != "" {
		t.undecided.add(text.Clip(secret.Scrub(d.Error), 300))
		return
	}
	if d.doubt != "" {
		t.uncertain.add(d.doubt)
	}
	if d.Decision == event.Allow {
		return
	}
	t.totals.Stopped++
	if d.Decision == event.Deny {
		t.totals.Denied++
	}
	var rules []string
	for _, objection := range d.Objections {
		rules = append(rules, objection.Rule)
	}
	for _, rule := range slices.Compact(slices.Sorted(slices.Values(rules))) {
		t.rules.add(rule)
		if t.examples[rule] == nil {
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
