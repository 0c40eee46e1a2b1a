package approval

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/redact"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// DefaultTTL is how long a request, and then its answer, stays valid.
const DefaultTTL = 12 * time.Hour

// Request is a stopped action that a person may answer. Key binds it to the
// exact action; its text is for people, with credentials masked.
type Request struct {
	ID      string        `json:"id"`
	Key     string        `json:"key"`
	Status  Status        `json:"status"`
	RunID   string        `json:"run_id"`
	Project string        `json:"project"`
	Created time.Time     `json:"created"`
	Expires time.Time     `json:"expires"`
	TTL     time.Duration `json:"ttl"`
	// External marks an external write.
	External bool `json:"external,omitempty"`
	// Events are the call's events, each with its folder.
	Events []event.Event `json:"events"`
	// Reasons are the objections in words, and Objections their hashes.
	Reasons    []string `json:"reasons"`
	Objections []string `json:"grounds"`
	// Content, Changes and Prompted are those of the [Action].
	Content  string   `json:"content,omitempty"`
	Changes  []string `json:"changes,omitempty"`
	Prompted bool     `json:"prompted,omitempty"`
	// Lapsed says that the turn in which the client asked is over.
	Lapsed bool `json:"lapsed,omitempty"`
}

func newRequest(run *runs.Run, action Action, verdict event.Verdict, ttl time.Duration) Request {
	var id [4]byte
	rand.Read(id[:])
	state, _ := run.State() // A run without a readable ledger still gets its request.
	now := time.Now().UTC()
	request := Request{
		ID: hex.EncodeToString(id[:]), Key: action.Key(), Status: Pending, RunID: run.ID(),
		Project: cmp.Or(state.Project, run.Origin.Project), Created: now, Expires: now.Add(ttl), TTL: ttl,
		External: runs.WritesExternally(verdict),
		Content:  action.Content, Changes: action.Changes, Prompted: action.Prompted,
	}
	for _, line := range action.previewed {
		request.Reasons = append(request.Reasons, text.Clip(secret.Scrub(line), 300))
	}
	for _, e := range action.Events {
		shown := event.Event{
			Kind: event.BeforeTool, Cwd: cmp.Or(e.Cwd, action.Dir), Tool: e.Tool,
			Args: redact.Args(e.Args, redact.Terminal),
		}
		request.Events = append(request.Events, shown)
		if redact.HidesSyntax(e.Arg("command"), shown.Arg("command")) {
			request.Reasons = append(request.Reasons, redact.HiddenSyntax)
		}
	}
	for _, objection := range verdict.Objections {
		request.Reasons = append(request.Reasons,
			"stopped as "+objection.Class+": "+text.Clip(secret.Scrub(objection.Message), 500))
		request.Objections = append(request.Objections, objectionHash(objection))
	}
	return request
}

// objectionHash identifies an objection without storing its text, which may hold a credential.
func objectionHash(o event.Objection) string {
	return checksum.Short(o.Rule+"\x00"+o.Class+"\x00"+o.Message, 16)
}

// covers reports whether the person was told of every objection, and about this same content.
// If a script has since become riskier, or a push would send something else, the same
// command is a new request.
func (r Request) covers(action Action, verdict event.Verdict) bool {
	return r.Content == action.Content && !slices.ContainsFunc(verdict.Objections, func(o event.Objection) bool {
		// An approval that is still unused was given after the last attempt.
		answered := o.Rule == possibleRepeat && r.Status == Approved
		return !answered && !slices.Contains(r.Objections, objectionHash(o))
	})
}

// step is the ledger entry of a step in the request's life.
func (r Request) step(status Status, by string) ledger.Entry {
	entry := ledger.Entry{Event: ledger.Approval, Approval: r.ID, Action: r.Key, Status: string(status), By: by}
	if len(r.Events) > 0 {
		entry.Tool, entry.Subject = r.Events[0].Tool, r.Events[0].Subject()
	}
	if status == Pending {
		entry.Expires = r.Expires
	}
	return entry
}

// message leaves out file contents, which do not belong in a chat.
func (r Request) message() notify.Message {
	const maxAction = 16 << 10
	return notify.Message{
		Kind: notify.NeedsApproval, RunID: r.RunID, Project: r.Project, Approval: r.ID, Expires: r.Expires,
		Details: r.Reasons, Action: text.Clip(strings.Join(r.action(false), "\n"), maxAction),
	}
}

func requestFile(run *runs.Run, key string) string {
	return filepath.Join(run.RequestDir(), key+".json")
}

func lock(ctx context.Context, run *runs.Run) (func(), error) {
	return store.Lock(ctx, filepath.Join(run.RequestDir(), "lock"), run.RequestDir())
}
