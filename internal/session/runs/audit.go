package runs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/audit"
	"github.com/gatepost/gatepost/internal/session/ledger"
)

// Audit says which files get the run's decisions and verdicts. It is stored with
// the run, so that an approval from a terminal or a chat is written there too.
type Audit struct {
	Files  []string     `json:"files"`
	Origin audit.Origin `json:"origin"`
	// GitConfig is when git's settings, from which the remote was read, had last changed.
	GitConfig int64 `json:"git_config"`
}

func (r *Run) auditFile() string { return filepath.Join(r.dir, "audit.json") }

// Audit returns the run's audit settings, which are zero if it has none.
func (r *Run) Audit() Audit {
	if r.audited == nil {
		stored, _ := store.Read[Audit](r.auditFile()) // The next decision stores them again.
		r.audited = &stored
	}
	return *r.audited
}

// SetAudit replaces the run's audit settings. They hold in this process even if
// they cannot be stored.
func (r *Run) SetAudit(settings Audit) error {
	old := r.Audit()
	if slices.Equal(old.Files, settings.Files) && old.Origin == settings.Origin && old.GitConfig == settings.GitConfig {
		return nil
	}
	r.audited = &settings
	return store.Write(r.auditFile(), settings)
}

// writeAudit copies the redacted entries that decide or conclude something to the audit files.
func (r *Run) writeAudit(entries []ledger.Entry) (err error) {
	settings := r.Audit()
	if len(settings.Files) == 0 {
		return nil
	}
	var lines []audit.Line
	for _, e := range entries {
		if !r.isAudited(e) {
			continue
		}
		lines = append(lines, audit.Line{
			Time: time.Now().UTC(), Event: e.Event, RunID: e.RunID, Origin: settings.Origin,
			Tool: e.Tool, Subject: e.Subject, Decision: e.Decision, Reason: e.Reason, Rules: e.Rules,
			Observed: e.Observed, Action: e.Action, External: e.External, Approval: e.Approval, By: e.By,
			Status: e.Status, Result: e.Result,
		})
	}
	for _, file := range settings.Files {
		if len(lines) > 0 {
			err = errors.Join(err, audit.Write(file, lines))
		}
	}
	return err
}

// isAudited selects an entry. Of the ends of calls, it takes those of external
// writes, which it knows by a file that their start left.
func (r *Run) isAudited(e ledger.Entry) bool {
	started := filepath.Join(r.Dir(), "writing-"+e.Action)
	switch {
	case e.External:
		_ = userdir.WriteFile(started, nil) // Without it, the outcome is unknown.
		return true
	case e.Event == event.AfterTool:
		return !errors.Is(os.Remove(started), fs.ErrNotExist)
	}
	conclusions := []event.Kind{ledger.Checked, VerdictEvent, ledger.Approval, ledger.Receipt}
	return e.Decision != "" || slices.Contains(conclusions, e.Event)
}
