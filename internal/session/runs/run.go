// Package runs keeps what is known of each run: its ledger, the state that
// follows from it, its record and its receipt. The ledger is the only source;
// everything else is derived from it. Nothing is stored before it is redacted.
package runs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/snapshot"
)

// IDVariable names the environment variable that fixes a run's id.
const IDVariable = "GATEPOST_RUN_ID"

// Origin says where the entries that a process appends come from.
type Origin struct {
	// Project, Agent and Scope are fixed by the run's first entry.
	Project, Agent, Scope string
	// Session is the client's session id.
	Session string
	// Fixed says that the run id came from [IDVariable], so that a later
	// session is a rerun of the same job.
	Fixed bool
}

// Run is one run. It is not safe for concurrent use, but any number of
// values and processes may stand for the same run.
type Run struct {
	// Origin is set by the hook before it appends.
	Origin Origin
	// Job is set by gatepost finish before it ends the run.
	Job *Job

	id     string
	dir    string
	ledger ledger.Ledger
	// audited is nil until the audit settings have been read.
	audited *Audit
	state   view[State]
	work    view[Work]
	history view[Story]
	// justSeen is the content of a verdict that this process has just found to stand.
	justSeen string
	// seen is shared by the runs of one list.
	seen snapshot.Seen
}

// Open returns the run with the id, which may be any string. It touches no
// file, and fails only if the user has no state folder.
func Open(id string) (*Run, error) {
	id = canonicalID(id)
	dir, err := store.Path("runs", strings.ToLower(slug(id))+"-"+shortHash(id))
	if err != nil {
		return nil, err
	}
	return at(id, dir), nil
}

func at(id, dir string) *Run { return &Run{id: id, dir: dir, ledger: ledger.At(dir)} }

// ID returns the run's id. One that is unfit to be stored and shown has been
// replaced by one that opens the same run.
func (r *Run) ID() string { return r.id }

// Dir returns a private folder for the caller's own files, which is removed
// when the run expires. It may not exist yet: userdir.WriteFile creates it.
func (r *Run) Dir() string { return filepath.Join(r.dir, "scratch") }

// RequestDir returns the folder in which package approval keeps the run's requests.
func (r *Run) RequestDir() string { return filepath.Join(r.dir, "requests") }

// Append redacts the entries and adds them to the ledger. It waits for the
// lock until ctx ends, or for two seconds if the holder is stuck.
func (r *Run) Append(ctx context.Context, entries ...ledger.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	clean := make([]ledger.Entry, len(entries))
	for i, entry := range entries {
		entry.RunID, entry.Session = r.id, r.session()
		clean[i] = redact(entry)
	}
	return errors.Join(r.ledger.Append(ctx, clean, r.stampOrigin), r.writeAudit(clean))
}

// stampOrigin names the origin on the lines that open the run or a session,
// and on the first that come from an agent.
func (r *Run) stampOrigin(entry *ledger.Entry) error {
	unclaimed := r.state.loaded && r.state.Value.Agent == "" && r.Origin.Agent != ""
	if entry.Seq > 1 && entry.Event != event.SessionStart && !unclaimed {
		return nil
	}
	entry.Project, entry.Agent, entry.Scope = r.Origin.Project, scrubbed(r.Origin.Agent), scrubbed(r.Origin.Scope)
	if entry.Seq > 1 {
		return nil
	}
	index, err := projectIndex(entry.Project)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(index, userdir.DirMode); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(index, filepath.Base(r.dir)), nil, userdir.FileMode)
}

// projectIndex returns the folder that has an empty file for each of the
// project's runs, named like the run's folder.
func projectIndex(root string) (string, error) { return store.Path("projects", shortHash(root)) }

func (r *Run) session() string {
	if r.Origin.Session == "" || r.Origin.Session == r.id {
		return ""
	}
	return canonicalID(r.Origin.Session)
}

// Verify checks the run's hash chain and returns the number of its lines.
func (r *Run) Verify(ctx context.Context) (int, []ledger.Fault, error) { return r.ledger.Verify(ctx) }

func canonicalID(id string) string {
	if id != "" && len(id) <= 128 && text.Line(id) == id && len(secret.Find(id)) == 0 {
		return id
	}
	return slug(scrubbed(id)) + "-" + shortHash(id)
}

// slug makes a part of a file name that is valid on every system.
func slug(id string) string {
	plain := strings.Map(func(c rune) rune {
		if c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || strings.ContainsRune("-_.", c) {
			return c
		}
		return '_'
	}, id)
	return cmp.Or(strings.Trim(plain[:min(len(plain), 80)], ".-"), "run")
}

func shortHash(s string) string { return checksum.Short(s, 16) }
