package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
)

type noteCmd struct {
	Goal      string   `placeholder:"TEXT" help:"Say what the run is for."`
	Decision  []string `placeholder:"TEXT" sep:"none" help:"Add a decision."`
	Blocker   []string `placeholder:"TEXT" sep:"none" help:"Add something that stands in the way."`
	Unblocked bool     `help:"Clear the earlier blockers."`
	Next      string   `placeholder:"TEXT" help:"Say what the next step is."`
	RunID     string   `name:"run" placeholder:"RUN" env:"GATEPOST_RUN_ID" help:"The run; by default the one whose agent is calling."`
}

func (c *noteCmd) Run(ctx context.Context, a *app) error {
	notes := c.entries()
	if len(notes) == 0 {
		return errors.New("give --goal, --decision, --blocker or --next with some text")
	}
	run, err := c.find(project.Find(a.dir), notes)
	if err != nil {
		return err
	}
	if err := run.Append(ctx, notes...); err != nil {
		if state, _ := run.State(); state.NoteOwed && state.Expects(notes) && isReadOnly(err) {
			fmt.Fprintln(a.stdout, "The hook adds this note to run", run.ID(), "when the command ends.")
			return nil
		}
		return err
	}
	fmt.Fprintln(a.stdout, "Noted in run", run.ID())
	if err := a.updateRecord(ctx, run); err != nil {
		fmt.Fprintln(a.stderr, "gatepost:", err) // The note itself is kept.
	}
	return nil
}

// isReadOnly recognises how a client's sandbox refuses a write.
func isReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func (c *noteCmd) entries() []ledger.Entry {
	var notes []ledger.Entry
	if c.Unblocked {
		notes = append(notes, runs.Noted(runs.Unblocked, ""))
	}
	add := func(kind runs.NoteKind, texts ...string) {
		for _, prose := range texts {
			if prose = strings.TrimSpace(prose); prose != "" {
				notes = append(notes, runs.Noted(kind, prose))
			}
		}
	}
	add(runs.Goal, c.Goal)
	add(runs.Decision, c.Decision...)
	add(runs.Blocker, c.Blocker...)
	add(runs.Next, c.Next)
	return notes
}

// find returns the run. A job may note its goal before its agent starts.
func (c *noteCmd) find(root string, notes []ledger.Entry) (*runs.Run, error) {
	if c.RunID == "" {
		return runs.ForNote(root, notes)
	}
	run, err := runs.Find(c.RunID)
	if errors.Is(err, runs.ErrUnknown) {
		if run, err = runs.Open(c.RunID); err == nil {
			run.Origin.Project = root
		}
	}
	return run, err
}

func (a *app) updateRecord(ctx context.Context, run *runs.Run) error {
	state, err := run.State()
	if err != nil {
		return err
	}
	cfg, err := a.trustedConfig(state.Project)
	if err != nil {
		return err
	}
	return run.UpdateRecord(ctx, cfg)
}
