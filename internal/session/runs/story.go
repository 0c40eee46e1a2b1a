package runs

import (
	"cmp"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

const (
	maxNotes  = 100
	maxEvents = 200
)

// Story is what a run has to tell people, within a bounded size.
type Story struct {
	Goal      string   `json:"goal,omitempty"`
	Decisions []string `json:"decisions,omitempty"`
	Blockers  []string `json:"blockers,omitempty"`
	Next      string   `json:"next,omitempty"`
	// Checks holds the latest result of each check.
	Checks []ledger.Entry `json:"checks,omitempty"`
	// Waiting holds the last step of each request that is open.
	Waiting []ledger.Entry `json:"waiting,omitempty"`
	// Events holds the latest notable entries, and Earlier counts the others.
	Events  []Moment `json:"events,omitempty"`
	Earlier int      `json:"earlier,omitempty"`
	// Calls counts the tool calls that the gate decided.
	Calls int `json:"calls"`
	// Receipts holds the status of each receipt, in order.
	Receipts []Status `json:"receipts,omitempty"`
}

// Moment is an entry as people read it.
type Moment struct {
	Time time.Time `json:"ts"`
	Description
}

func (r *Run) story() (Story, error) { return r.history.refresh(r, "story.json", (*Story).apply) }

func (s *Story) apply(entry ledger.Entry) {
	switch entry.Event {
	case event.BeforeTool:
		s.Calls++
	case ledger.Note:
		s.note(NoteKind(entry.Status), entry.Result)
	case ledger.Check:
		s.Checks = slices.DeleteFunc(s.Checks, func(e ledger.Entry) bool { return checkName(e) == checkName(entry) })
		s.Checks = keepLast(s.Checks, entry, maxNotes)
	case ledger.Approval:
		s.Waiting = slices.DeleteFunc(s.Waiting, func(e ledger.Entry) bool { return e.Action == entry.Action })
		if !entry.Expires.IsZero() {
			s.Waiting = keepLast(s.Waiting, entry, maxNotes)
		}
	case ledger.Receipt:
		entry.Result = "" // The files and checks are told in full beside the events.
		if status := Status(entry.Status); !slices.Contains(s.Receipts, status) {
			s.Receipts = append(s.Receipts, status)
		}
	}
	if notable(entry) {
		s.tell(Moment{entry.Time, Describe(entry)})
	}
}

func (s *Story) tell(moment Moment) {
	n := len(s.Events)
	if n > 0 && s.Events[n-1].Description == moment.Description {
		return
	}
	if n == maxEvents {
		s.Earlier++
	}
	s.Events = keepLast(s.Events, moment, maxEvents)
}

func (s *Story) note(kind NoteKind, prose string) {
	switch kind {
	case Goal:
		s.Goal = prose
	case Next:
		s.Next = prose
	case Decision:
		s.Decisions = moveToEnd(s.Decisions, prose)
	case Blocker:
		s.Blockers = moveToEnd(s.Blockers, prose)
	case Unblocked:
		s.Blockers = nil
	}
}

// notable leaves out what would drown a record: reads, passes and bookkeeping.
func notable(entry ledger.Entry) bool {
	switch entry.Event {
	case event.BeforeTool:
		looksOnly := slices.Contains([]string{event.Read, event.Search, event.Internal}, entry.Tool)
		return entry.Decision != event.Allow || !looksOnly
	case event.AfterTool:
		return entry.Status == string(event.CallFailed)
	case event.PromptSubmit, event.PermissionRequest:
		return cmp.Or(entry.Decision, event.Allow) != event.Allow
	case ledger.Check:
		return entry.Result != ""
	case ledger.Artifact:
		return entry.Status == string(event.Verified)
	case VerdictEvent:
		return entry.Status != string(runner.Skipped)
	case ledger.Approval:
		return entry.By != ""
	case ledger.Note, ledger.Checked, BaselineEvent, SilencedEvent, PublishingEvent, event.TurnStop,
		event.BeforeCompact, event.SubagentStop:
		return false
	}
	return true
}

// moveToEnd adds a note, or makes it the newest if it is there already.
func moveToEnd(notes []string, note string) []string {
	notes = slices.DeleteFunc(notes, func(other string) bool { return other == note })
	return keepLast(notes, note, maxNotes)
}

// keepLast appends an item, and drops the oldest ones past the limit.
func keepLast[T any](list []T, item T, limit int) []T {
	return append(list[max(0, len(list)+1-limit):], item)
}
