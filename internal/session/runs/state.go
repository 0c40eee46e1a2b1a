package runs

import (
	"cmp"
	"time"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// State is the part of a run's state whose size is bounded. The rest is [Work].
type State struct {
	RunID   string `json:"run_id"`
	Project string `json:"project"`
	Agent   string `json:"agent"`
	Scope   string `json:"scope"`
	// Started is zero for a run that has no entry yet.
	Started time.Time `json:"started"`
	// HasBaseline says that the time for taking the run's baseline has passed.
	HasBaseline bool `json:"has_baseline"`
	// Ended holds from the end of a session until the agent acts again.
	Ended bool `json:"ended"`
	// Rounds is how often the agent was sent back since the last prompt,
	// session start or turn that was allowed to end.
	Rounds int `json:"rounds"`
	// SubagentRounds counts the same for each subagent.
	SubagentRounds map[string]int `json:"subagent_rounds,omitempty"`
	// GaveUp holds from [Run.GiveUp] until checks verify or a turn ends well.
	GaveUp bool `json:"gave_up"`
	// Acted says that the run used a tool, changed a file or took a note.
	Acted bool `json:"acted"`
	// HasArtifacts says that the run ever had an artifact.
	HasArtifacts bool `json:"has_artifacts"`
	// NoteCommand is the last shell command, if it looks like gatepost note.
	NoteCommand string `json:"note_command,omitempty"`
	// NoteOwed holds from such a command until a note arrives.
	NoteOwed bool `json:"note_owed,omitempty"`
}

// State returns the run's present state, at a cost that does not grow with the run.
func (r *Run) State() (State, error) { return r.state.refresh(r, "state.json", (*State).apply) }

func (s *State) apply(entry ledger.Entry) {
	if s.Started.IsZero() {
		s.RunID, s.Started = entry.RunID, entry.Time
	}
	if s.Project == "" {
		s.Project = entry.Project
	}
	if s.Agent == "" { // A note can come before the agent does.
		s.Agent, s.Scope = entry.Agent, cmp.Or(s.Scope, entry.Scope)
	}
	switch entry.Event {
	case event.SessionStart, event.PromptSubmit:
		s.Ended, s.Rounds = false, 0
	case BaselineEvent:
		s.HasBaseline = true
	case event.BeforeTool:
		s.Ended, s.Acted, s.NoteCommand = false, true, ""
		if entry.Tool == event.Shell && isNoteCommand(entry.Subject) {
			s.NoteCommand, s.NoteOwed = entry.Subject, true
		}
	case event.AfterTool:
		s.Acted = true
	case ledger.Note:
		s.Acted, s.NoteOwed = true, false
	case event.TurnStop:
		s.Rounds, s.SubagentRounds, s.GaveUp = 0, nil, false
	case event.SessionStop:
		s.Ended = true
	case ledger.SentBack:
		switch {
		case entry.Action == "":
			s.Rounds++
		case s.SubagentRounds == nil:
			s.SubagentRounds = map[string]int{entry.Action: 1}
		default:
			s.SubagentRounds[entry.Action]++
		}
	case ledger.GaveUp:
		s.GaveUp = true
	case VerdictEvent, ledger.Checked:
		s.GaveUp = s.GaveUp && entry.Status != string(runner.Verified) && entry.Status != string(runner.Skipped)
	case ledger.Artifact:
		s.Acted, s.HasArtifacts = true, true
	}
}
