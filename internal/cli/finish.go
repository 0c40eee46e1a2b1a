package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/hook"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// finishPatience bounds the wait for the receipt to leave.
const finishPatience = 30 * time.Second

type finishCmd struct {
	RunID string `arg:"" optional:"" name:"run" env:"GATEPOST_RUN_ID" help:"The run; by default the project's last active one."`
}

func (c *finishCmd) Run(ctx context.Context, a *app) error {
	run, err := runs.Named(project.Find(a.dir), c.RunID)
	if err != nil {
		return err
	}
	trouble := hook.Finish(ctx, run.ID(), a.catalog)
	if trouble != nil {
		fmt.Fprintln(a.stderr, "gatepost:", trouble)
	}
	summary, err := run.Summary()
	if err != nil {
		return err
	}
	a.printSummary(summary)

	// A job's container may end with this command, and take a detached sender along.
	ctx, cancel := context.WithTimeout(ctx, finishPatience)
	defer cancel()
	_, kept, err := notify.Deliver(ctx, a.trustedConfig)
	if a.reportUnsent(kept); err != nil {
		fmt.Fprintln(a.stderr, "gatepost:", err)
	}
	if len(kept) > 0 {
		_ = notify.Dispatch(summary.Project) // What is kept has just been reported.
	}
	switch {
	case !summary.Ended:
		return undecided
	case summary.Status == runs.Failed || summary.Status == runs.Unverified:
		return objected
	}
	return nil
}
