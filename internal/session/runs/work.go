package runs

import (
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Work is what a run produced. It grows with the number of distinct files and
// external writes, not with the length of the run. Callers do not change it.
type Work struct {
	// Artifacts holds each changed file as last recorded, by its name in the project.
	Artifacts map[string]Artifact `json:"artifacts"`
	// Verdict is the latest one, if there is any.
	Verdict *Verdict `json:"verdict,omitempty"`
	// Writes holds the external writes that may have run, by action key.
	Writes map[string]Write `json:"writes"`
	// Epoch counts the starts and ends of sessions.
	Epoch int `json:"epoch"`
}

// Artifact is what is known of one content of a file.
type Artifact struct {
	// Hash is the hexadecimal SHA-256 of the content, or empty for no file.
	Hash  string              `json:"sha256"`
	State event.ArtifactState `json:"state"`
	// Finding is the first error of a failed artifact.
	Finding string `json:"finding,omitempty"`
}

// Write is the last attempt at one external write.
type Write struct {
	Subject string `json:"subject"`
	// Outcome is empty while it is unknown.
	Outcome event.Outcome `json:"outcome"`
	Session string        `json:"session"`
	Epoch   int           `json:"epoch"`
	// Content identifies the artifacts as they were at the attempt.
	Content string `json:"content"`
	// Outdated says that they have changed since. [Run.EarlierWrite] sets it.
	Outdated bool `json:"-"`
}

// Work returns the run's artifacts and external writes as recorded.
func (r *Run) Work() (Work, error) { return r.work.refresh(r, "work.json", (*Work).apply) }

// EarlierWrite returns the attempt that an earlier session of a run with a fixed
// id made at the action.
func (r *Run) EarlierWrite(key string) (Write, bool, error) {
	if !r.Origin.Fixed {
		return Write{}, false, nil
	}
	work, err := r.Work()
	write, attempted := work.Writes[key]
	if !attempted || write.Epoch == work.Epoch && write.Session == r.session() {
		return Write{}, false, err
	}
	write.Outdated = write.Content != work.content()
	return write, true, nil
}

func (w *Work) apply(entry ledger.Entry) {
	if w.Artifacts == nil || w.Writes == nil {
		w.Artifacts, w.Writes = map[string]Artifact{}, map[string]Write{}
	}
	if w.Verdict != nil && (entry.Event == ledger.Artifact || entry.Event == ledger.Dropped) {
		w.Verdict.Overtaken = true
	}
	switch entry.Event {
	case event.SessionStart, event.SessionStop:
		w.Epoch++
	case ledger.Artifact:
		w.Artifacts[entry.Subject] = Artifact{Hash: entry.SHA256, State: event.ArtifactState(entry.Status),
			Finding: entry.Result}
	case ledger.Dropped:
		delete(w.Artifacts, entry.Subject)
	case VerdictEvent:
		w.Verdict = &Verdict{Status: runner.Status(entry.Status), Content: entry.SHA256, Reason: entry.Result}
	case SilencedEvent:
		if w.Verdict != nil {
			w.Verdict.Silenced = append(w.Verdict.Silenced, entry.Check+" at "+entry.Subject)
		}
	case event.BeforeTool, event.PermissionRequest:
		if entry.External {
			w.attempt(entry)
		}
	case event.AfterTool:
		if write, attempted := w.Writes[entry.Action]; attempted && write.Outcome != event.CallSucceeded {
			write.Outcome = event.Outcome(entry.Status)
			w.Writes[entry.Action] = write
		}
	}
}

// attempt notes an external write. A success stands whatever becomes of a repeat.
func (w *Work) attempt(entry ledger.Entry) {
	content := w.content()
	if earlier := w.Writes[entry.Action]; earlier.Outcome != event.CallSucceeded || earlier.Content != content {
		w.Writes[entry.Action] = Write{Subject: entry.Subject, Session: entry.Session, Epoch: w.Epoch, Content: content}
	}
}

func (w *Work) content() string {
	var listing strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w.Artifacts)) {
		listing.WriteString(name + "\x00" + w.Artifacts[name].Hash + "\x00")
	}
	return shortHash(listing.String())
}
