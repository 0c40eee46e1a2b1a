package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hook"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/trust"
)

const (
	// finishPatience bounds the wait for the receipt to leave.
	finishPatience = 30 * time.Second
	// jobIdle is how long a run without a fixed id may have been idle and still be this job's.
	jobIdle = 15 * time.Minute
)

type finishCmd struct {
	RunID  string   `arg:"" optional:"" name:"run" env:"GATEPOST_RUN_ID" help:"The run; by default the last active one."`
	Expect []string `placeholder:"GLOB" sep:"none" help:"Fail unless the run left a verified file that matches."`
}

func (c *finishCmd) Run(ctx context.Context, a *app) error {
	for i, pattern := range c.Expect {
		c.Expect[i] = path.Clean(filepath.ToSlash(pattern))
		if !doublestar.ValidatePattern(c.Expect[i]) {
			return fmt.Errorf("--expect %q is not a valid pattern", pattern)
		}
	}
	root := project.Find(a.dir)
	run, err := c.find(root)
	if errors.Is(err, runs.ErrUnknown) && (len(c.Expect) > 0 || os.Getenv(runs.IDVariable) != "") {
		return c.neverBegan(ctx, a, root, err)
	} else if err != nil {
		return err
	}
	run.Job = &runs.Job{Expect: c.Expect}
	if trouble := hook.Finish(ctx, run.ID(), *run.Job, a.catalog); trouble != nil {
		fmt.Fprintln(a.stderr, "gatepost:", trouble)
	}
	summary, err := run.Summary()
	if err != nil {
		return err
	}
	defer a.deliver(ctx, summary.Project)
	ending, err := run.Ending(summary)
	if err != nil {
		return err
	}
	a.printSummary(summary)
	for _, cause := range ending.Causes {
		fmt.Fprintln(a.stdout, text.Line(cause))
	}
	lapsed := a.reportHeldBack(summary.Project)
	switch {
	case !summary.Ended:
		return undecided
	case lapsed || !c.succeeded(summary, ending):
		return objected
	}
	return nil
}

// find returns the job's run. With --expect it refuses an earlier run, and another project's.
func (c *finishCmd) find(root string) (*runs.Run, error) {
	run, err := runs.Named(root, c.RunID)
	if err != nil || len(c.Expect) == 0 {
		return run, err
	}
	if c.RunID == "" && time.Since(run.LastActive()) > jobIdle {
		return nil, fmt.Errorf("%w that was active in the last %v minutes", runs.ErrUnknown, jobIdle.Minutes())
	}
	_, noSettings := os.Stat(filepath.Join(root, project.ConfigFile))
	if state, err := run.State(); err == nil && state.Project != root && noSettings == nil {
		return nil, fmt.Errorf("%w %q here: the id belongs to %s", runs.ErrUnknown, c.RunID, state.Project)
	}
	return run, nil
}

func (c *finishCmd) succeeded(summary runs.Summary, ending runs.Ending) bool {
	if summary.Status == runs.Unverified || ending.Kind == notify.Failed {
		return false
	}
	return len(c.Expect) == 0 || len(summary.Missing(c.Expect)) == 0 && ending.Kind != notify.Blocked
}

// reportHeldBack names the settings that the run went without, and reports whether they were once trusted.
func (a *app) reportHeldBack(root string) (lapsed bool) {
	settings, err := trust.Load(root, a.catalog)
	if err != nil || len(settings.HeldBack) == 0 {
		return false // Broken settings have been reported.
	}
	fmt.Fprintln(a.stderr, "gatepost: these settings wait for gatepost trust:", strings.Join(settings.HeldBack, ", "))
	return settings.Lapsed
}

// neverBegan announces a job whose client died before its first hook, or has none.
func (c *finishCmd) neverBegan(ctx context.Context, a *app, root string, unknown error) error {
	why := text.Line(fmt.Sprintf("The run never began (%v).", unknown))
	a.reportHeldBack(root)
	cfg, err := a.receivers(root)
	if err == nil {
		err = notify.Queue(cfg.Notify, notify.Message{
			Kind: notify.Failed, RunID: cmp.Or(c.RunID, "(none)"), Project: root,
			Details: []string{why},
		})
	}
	a.deliver(ctx, root)
	if err != nil || len(c.Expect) == 0 {
		return errors.Join(unknown, err)
	}
	fmt.Fprintln(a.stdout, why)
	return objected
}
