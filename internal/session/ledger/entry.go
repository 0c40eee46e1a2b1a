package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// The events of a ledger beside those of package event.
const (
	// Check is how one check ended, and Checked how all of them did.
	Check   event.Kind = "check"
	Checked event.Kind = "checked"
	// Artifact gives a file's state, and Dropped takes the file out of the run.
	Artifact event.Kind = "artifact"
	Dropped  event.Kind = "artifact_dropped"
	// SentBack and GaveUp answer an agent that wants to stop with failing work.
	SentBack event.Kind = "sent_back"
	GaveUp   event.Kind = "gave_up"
	// Note is prose from gatepost note.
	Note event.Kind = "note"
	// Approval is a step in the life of an approval request.
	Approval event.Kind = "approval"
	// Receipt says that a notification about the run's result was queued.
	Receipt event.Kind = "receipt"
	// Expired says that the lines up to Through were removed for their age.
	Expired event.Kind = "expired"
)

// Entry is one line. These fields are all that a ledger can hold.
type Entry struct {
	Version int        `json:"v"`
	Seq     int64      `json:"seq"`
	Time    time.Time  `json:"ts"`
	RunID   string     `json:"run_id"`
	Event   event.Kind `json:"event"`

	// Project, Agent and Scope are on the lines that open a ledger.
	Project string `json:"project,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Scope   string `json:"scope,omitempty"`
	// Session is the client's session, if that is not the run id.
	Session string `json:"session,omitempty"`

	Tool string `json:"tool,omitempty"`
	// Subject is what the tool acts on, or an artifact's path.
	Subject  string         `json:"subject,omitempty"`
	Decision event.Decision `json:"decision,omitempty"`
	Reason   string         `json:"reason,omitempty"`
	Rules    []string       `json:"rules,omitempty"`
	// Observed marks a decision that was recorded but not enforced.
	Observed bool `json:"observed,omitempty"`
	// Action is the key of the tool call, and External marks an external write
	// that was let through or left to the client's prompt.
	Action   string `json:"action,omitempty"`
	External bool   `json:"external,omitempty"`
	// Approval is the id of a request, and By who answered it.
	Approval string `json:"approval,omitempty"`
	By       string `json:"by,omitempty"`
	// Expires is set while the request waits for an answer.
	Expires time.Time `json:"expires,omitzero"`

	Check      string   `json:"check,omitempty"`
	Command    []string `json:"command,omitempty"`
	ExitCode   *int     `json:"exit_code,omitempty"`
	DurationMS *int64   `json:"duration_ms,omitempty"`

	// Status is the outcome, state or kind that the event reports.
	Status string `json:"status,omitempty"`
	// Result is a short text: a cause, a finding or a note.
	Result string `json:"result,omitempty"`
	// SHA256 is the hash of an artifact's content.
	SHA256  string `json:"sha256,omitempty"`
	Through int64  `json:"through,omitempty"`

	// Prev is the Hash of the line before. Hash covers all of its own line
	// that precedes it.
	Prev string `json:"prev"`
	Hash string `json:"hash,omitempty"`
}

const (
	hashLength = 32
	sealStart  = `,"hash":"`
	sealEnd    = "\"}\n"
	sealLength = len(sealStart) + hashLength + len(sealEnd)
)

var errUnsealed = errors.New("the line does not match its hash")

func digest(body []byte) string {
	return checksum.Short(body, hashLength)
}

// seal adds the entry's line to lines and returns its hash.
func seal(lines *bytes.Buffer, entry Entry) (string, error) {
	start := lines.Len()
	entry.Hash = ""
	if err := text.JSONEncoder(lines, "").Encode(entry); err != nil {
		return "", err
	}
	lines.Truncate(lines.Len() - len("}\n"))
	hash := digest(lines.Bytes()[start:])
	lines.WriteString(sealStart + hash + sealEnd)
	return hash, nil
}

// unseal decodes a whole line of the named file, with its line break.
func unseal(name string, line []byte) (Entry, error) {
	var entry Entry
	err := json.Unmarshal(line, &entry)
	if err := store.CheckVersion(name, entry.Version); err != nil {
		return entry, err
	}
	body := line[:max(0, len(line)-sealLength)]
	if err != nil || string(line[len(body):]) != sealStart+digest(body)+sealEnd {
		return entry, errUnsealed
	}
	return entry, nil
}
