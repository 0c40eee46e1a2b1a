package runs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/record"
)

// Status is what the checks say of a run's work as it is now.
type Status string

// The statuses of a run.
const (
	// Verified means that there are artifacts, and each is verified.
	Verified Status = "verified"
	// Failed means that an artifact failed, or that the hook gave up.
	Failed     Status = "failed"
	Unverified Status = "unverified"
	// NoArtifacts means that the run changed no file that a check covers.
	NoArtifacts Status = "no_artifacts"
)

// Summary is a run as people and scripts see it.
type Summary struct {
	RunID     string    `json:"run_id"`
	Status    Status    `json:"status"`
	Project   string    `json:"project"`
	Agent     string    `json:"agent"`
	Scope     string    `json:"scope"`
	Started   time.Time `json:"started"`
	Updated   time.Time `json:"updated"`
	Ended     bool      `json:"ended"`
	Record    string    `json:"record,omitempty"`
	Artifacts []File    `json:"artifacts"`
	// Published names the external writes that are known to have succeeded.
	Published []string `json:"external_writes,omitempty"`
	Story
}

// File is an artifact with its present state.
type File struct {
	Path string `json:"path"`
	Artifact
}

// Summary returns the run as it stands. Failed artifacts come first.
func (r *Run) Summary() (Summary, error) {
	state, err := r.State()
	if err != nil {
		return Summary{}, err
	}
	s := Summary{
		RunID: r.id, Project: state.Project, Agent: state.Agent, Scope: state.Scope, Started: state.Started,
		Updated: r.ledger.Modified().UTC(), Ended: state.Ended, Record: record.Path(r.memoFile()), Artifacts: []File{},
	}
	if s.Story, err = r.story(); err != nil {
		return s, err
	}
	s.Waiting = slices.DeleteFunc(slices.Clone(s.Waiting), func(e ledger.Entry) bool { return time.Now().After(e.Expires) })
	present, err := r.Artifacts()
	if err != nil {
		return s, err
	}
	work, err := r.Work()
	if err != nil {
		return s, err
	}
	for _, name := range slices.Sorted(maps.Keys(work.Artifacts)) {
		artifact := work.Artifacts[name]
		if present[name] != artifact.State { // The file changed after its checks.
			artifact = Artifact{State: event.Unverified}
		}
		s.Artifacts = append(s.Artifacts, File{name, artifact})
	}
	order := []event.ArtifactState{event.Failed, event.Unverified, event.Verified}
	slices.SortStableFunc(s.Artifacts, func(a, b File) int { return slices.Index(order, a.State) - slices.Index(order, b.State) })
	for write := range maps.Values(work.Writes) {
		if write.Outcome == event.CallSucceeded {
			s.Published = append(s.Published, write.Subject)
		}
	}
	slices.Sort(s.Published)

	switch {
	case state.GaveUp:
		s.Status = Failed
	case len(s.Artifacts) == 0:
		s.Status = NoArtifacts
	default:
		s.Status = Status(s.Artifacts[0].State)
	}
	return s, nil
}

// Timeline returns every entry that the ledger still holds.
func (r *Run) Timeline() ([]ledger.Entry, error) {
	var entries []ledger.Entry
	_, err := r.ledger.Read(ledger.Position{}, func(entry ledger.Entry) { entries = append(entries, entry) })
	return entries, err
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
	add("File", each(s.Artifacts, func(f File) string { return join(": ", f.Path+" is "+string(f.State), f.Finding) })...)
	add("Checks", strings.Join(each(s.Checks, func(e ledger.Entry) string { return checkName(e) + " " + e.Status }), ", "))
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
