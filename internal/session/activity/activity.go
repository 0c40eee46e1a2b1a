// Package activity sums up what runs did: what they published, and what was
// stopped by which rule. Its lines may come in any order, from many machines.
package activity

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/audit"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// Report is what happened in a span of time.
type Report struct {
	Since time.Time `json:"since,omitzero"`
	Counts
	// Published counts the external writes that succeeded or whose outcome is unknown.
	Published int `json:"published"`
	// Days has every day from the first call to the last, in local time.
	Days []Day `json:"days"`
	// Rules has the rule that stops most first, and Runs the latest run.
	Rules           []Rule `json:"rules"`
	Runs            []Run  `json:"runs"`
	UnreadableLines int    `json:"unreadable_lines"`
}

// Counts counts tool calls. Observed ones would have been stopped, and ran.
type Counts struct {
	Calls    int `json:"calls"`
	Stopped  int `json:"stopped"`
	Observed int `json:"observed"`
}

func (c *Counts) add(line audit.Line) {
	c.Calls++
	switch {
	case line.Observed:
		c.Observed++
	case line.Decision != event.Allow:
		c.Stopped++
	}
}

// Day is the calls of one day.
type Day struct {
	Date string `json:"date"`
	Counts
}

// Rule is the calls that one rule objected to.
type Rule struct {
	Rule string `json:"rule"`
	Counts
	// Latest is the last of them.
	Latest string `json:"latest"`
	at     time.Time
}

// Run is one run.
type Run struct {
	ID      string    `json:"run_id"`
	User    string    `json:"user,omitempty"`
	Host    string    `json:"host,omitempty"`
	Project string    `json:"project"`
	Agent   string    `json:"agent,omitempty"`
	Started time.Time `json:"started"`
	// Status is the last verdict on its work, or empty.
	Status string `json:"status"`
	Counts
	Published []Write `json:"published"`

	judged time.Time
	// attempts and outcomes hold the starts and ends of calls by their action.
	attempts, outcomes map[string][]step
}

type step struct {
	at      time.Time
	subject string
	// state is the decision of a start, or the outcome of an end.
	state string
}

// Write is an external write that was let through and did not fail.
type Write struct {
	Time    time.Time `json:"ts"`
	Subject string    `json:"subject"`
	// Outcome is succeeded or unknown.
	Outcome string `json:"outcome"`
}

type builder struct {
	since      time.Time
	total      Counts
	days       map[string]*Day
	rules      map[string]*Rule
	runs       map[[3]string]*Run
	unreadable int
	seed       maphash.Seed
	seen       map[uint64]bool
}

func newBuilder(since time.Time) *builder {
	return &builder{
		since: since, days: map[string]*Day{}, rules: map[string]*Rule{}, runs: map[[3]string]*Run{},
		seed: maphash.MakeSeed(), seen: map[uint64]bool{},
	}
}

// isNew reports whether a line is met for the first time. A collector may deliver one twice.
func (b *builder) isNew(line []byte) bool {
	key := maphash.Bytes(b.seed, line)
	known := b.seen[key]
	b.seen[key] = true
	return !known
}

func entry[K comparable, V any](values map[K]*V, key K) *V {
	if values[key] == nil {
		values[key] = new(V)
	}
	return values[key]
}

func (b *builder) add(line audit.Line) {
	run := entry(b.runs, [3]string{line.RunID, line.User, line.Host})
	run.ID, run.User, run.Host = line.RunID, line.User, line.Host
	run.Project, run.Agent = cmp.Or(run.Project, line.Remote, line.Project), cmp.Or(run.Agent, line.Agent)
	if line.Time.Before(b.since) {
		return
	}
	if run.Started.IsZero() {
		run.Started, run.attempts, run.outcomes = line.Time, map[string][]step{}, map[string][]step{}
	} else if line.Time.Before(run.Started) {
		run.Started = line.Time
	}
	switch line.Event {
	case event.BeforeTool:
		b.addCall(run, line)
	case event.AfterTool:
		run.outcomes[line.Action] = append(run.outcomes[line.Action], step{at: line.Time, state: line.Status})
	case ledger.Checked, runs.VerdictEvent, ledger.Receipt:
		if !line.Time.Before(run.judged) {
			run.Status, run.judged = line.Status, line.Time
		}
	}
}

func (b *builder) addCall(run *Run, line audit.Line) {
	day := entry(b.days, line.Time.Local().Format(time.DateOnly))
	for _, counts := range []*Counts{&b.total, &run.Counts, &day.Counts} {
		counts.add(line)
	}
	if line.External {
		state := line.Decision
		if line.Observed {
			state = event.Allow
		}
		run.attempts[line.Action] = append(run.attempts[line.Action], step{line.Time, line.Subject, string(state)})
	}
	if line.Decision == event.Allow {
		return
	}
	if len(line.Rules) == 0 {
		line.Rules = []string{"(could not decide)"}
	}
	for _, name := range line.Rules {
		rule := entry(b.rules, name)
		rule.add(line)
		if !line.Time.Before(rule.at) {
			rule.Rule, rule.Latest, rule.at = name, line.Subject, line.Time
		}
	}
}

func (b *builder) report() *Report {
	r := &Report{Since: b.since, Counts: b.total, Days: b.everyDay(), Rules: []Rule{}, Runs: []Run{}}
	r.UnreadableLines = b.unreadable
	for _, rule := range b.rules {
		r.Rules = append(r.Rules, *rule)
	}
	slices.SortFunc(r.Rules, func(a, b Rule) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Rule, b.Rule)) })
	for _, run := range b.runs {
		if !run.Started.IsZero() {
			run.Published = run.writes()
			r.Runs, r.Published = append(r.Runs, *run), r.Published+len(run.Published)
		}
	}
	slices.SortFunc(r.Runs, func(a, b Run) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(a.ID, b.ID)) })
	return r
}

// everyDay fills the days without calls, unless a wrong clock has put years between two.
func (b *builder) everyDay() []Day {
	const maxGap = 366 * 24 * time.Hour
	days := []Day{}
	var next time.Time
	for _, date := range slices.Sorted(maps.Keys(b.days)) {
		day, _ := time.Parse(time.DateOnly, date) // It was formatted so.
		for ; next.Before(day) && day.Sub(next) < maxGap; next = next.AddDate(0, 0, 1) {
			days = append(days, Day{Date: next.Format(time.DateOnly)})
		}
		days, next = append(days, Day{date, b.days[date].Counts}), day.AddDate(0, 0, 1)
	}
	return days
}

// writes pairs each external write with the end that follows it. One that was put
// to the person and has no end did not run.
func (r *Run) writes() []Write {
	writes := []Write{}
	byTime := func(a, b step) int { return a.at.Compare(b.at) }
	for action, attempts := range r.attempts {
		slices.SortFunc(attempts, byTime)
		for i, attempt := range attempts {
			end := slices.IndexFunc(r.outcomes[action], func(end step) bool {
				return !end.at.Before(attempt.at) && (i+1 == len(attempts) || !attempts[i+1].at.Before(end.at))
			})
			outcome := "unknown"
			if end >= 0 {
				outcome = cmp.Or(r.outcomes[action][end].state, outcome)
			}
			if outcome != string(event.CallFailed) && (end >= 0 || attempt.state == string(event.Allow)) {
				writes = append(writes, Write{attempt.at, attempt.subject, outcome})
			}
		}
	}
	slices.SortFunc(writes, func(a, b Write) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Subject, b.Subject))
	})
	return writes
}
