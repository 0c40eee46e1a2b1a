package runs

import (
	"maps"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/record"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Status is what the checks say of a run's work as it is now.
type Status string

// The statuses of a run.
const (
	// Verified means that all rules passed the run's change, and that nothing they read has changed since.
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
	// Content is the hash of all that the latest verdict's checks read.
	Content string `json:"content,omitempty"`
	// MovedOn says that the run was verified, and that the project has changed since.
	MovedOn bool `json:"moved_on,omitempty"`
	// Reason says what is wrong, where no artifact does.
	Reason string `json:"reason,omitempty"`
	// Silenced names the findings that comments removed from the verdict.
	Silenced []string `json:"silenced,omitempty"`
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
	s.Waiting = slices.DeleteFunc(slices.Clone(s.Waiting), func(e ledger.Entry) bool {
		return time.Now().After(e.Expires)
	})
	work, err := r.Work()
	if err != nil {
		return s, err
	}
	stands := r.VerdictStands()
	if s.Artifacts, err = r.files(work, stands); err != nil {
		return s, err
	}
	for write := range maps.Values(work.Writes) {
		if write.Outcome == event.CallSucceeded {
			s.Published = append(s.Published, write.Subject)
		}
	}
	slices.Sort(s.Published)

	s.judge(work.Verdict, stands, state.GaveUp)
	return s, nil
}

// files returns the artifacts with their present states, the failed ones first.
func (r *Run) files(work Work, verdictStands bool) (files []File, err error) {
	var present map[string]event.ArtifactState
	if !verdictStands {
		present, err = r.Artifacts()
	}
	files = []File{}
	for _, name := range slices.Sorted(maps.Keys(work.Artifacts)) {
		artifact := work.Artifacts[name]
		outdated := work.Verdict != nil && artifact.State == event.Verified
		if !verdictStands && (outdated || present[name] != artifact.State) {
			artifact = Artifact{State: event.Unverified}
		}
		files = append(files, File{name, artifact})
	}
	order := []event.ArtifactState{event.Failed, event.Unverified, event.Verified}
	slices.SortStableFunc(files, func(a, b File) int {
		return slices.Index(order, a.State) - slices.Index(order, b.State)
	})
	return files, err
}

// judge sets the status from the artifacts and the latest verdict, if there is one.
func (s *Summary) judge(verdict *Verdict, stands, gaveUp bool) {
	s.Status = NoArtifacts
	if len(s.Artifacts) > 0 {
		s.Status = Status(s.Artifacts[0].State)
	}
	if verdict != nil {
		s.Content, s.Silenced = verdict.Content, verdict.Silenced
		s.MovedOn = !stands && verdict.Status == runner.Verified
		switch {
		case verdict.Status == runner.Failed && stands:
			s.Status = Failed
		case s.Status != Failed && verdict.Status != runner.Verified && verdict.Status != runner.Skipped:
			s.Status = Unverified
		}
		if s.Status != Verified && !verdict.Overtaken && (len(s.Artifacts) == 0 || s.Artifacts[0].Finding == "") {
			s.Reason = verdict.Reason
		}
	}
	if gaveUp {
		s.Status = Failed
	}
}

// Timeline returns every entry that the ledger still holds.
func (r *Run) Timeline() ([]ledger.Entry, error) {
	var entries []ledger.Entry
	_, err := r.ledger.Read(ledger.Position{}, func(entry ledger.Entry) { entries = append(entries, entry) })
	return entries, err
}
