package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hook"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// finishPatience bounds the wait for the receipt to leave.
const finishPatience = 30 * time.Second

type finishCmd struct {
	RunID  string   `arg:"" optional:"" name:"run" env:"GATEPOST_RUN_ID" help:"The run; by default the project's last active one."`
	Expect []string `placeholder:"GLOB" sep:"none" help:"Fail unless the run left a verified file that matches."`
}

func (c *finishCmd) Run(ctx context.Context, a *app) error {
	for i, pattern := range c.Expect {
		if c.Expect[i] = path.Clean(filepath.ToSlash(pattern)); !doublestar.ValidatePattern(c.Expect[i]) {
			return fmt.Errorf("--expect %q is not a valid pattern", pattern)
		}
	}
	root := project.Find(a.dir)
	run, err := runs.Named(root, c.RunID)
	if errors.Is(err, runs.ErrUnknown) && (len(c.Expect) > 0 || os.Getenv(runs.IDVariable) != "") {
		return c.neverBegan(ctx, a, root, err)
	} else if err != nil {
		return err
	}
	if trouble := hook.Finish(ctx, run.ID(), runs.Job{Expect: c.Expect}, a.catalog); trouble != nil {
		fmt.Fprintln(a.stderr, "gatepost:", trouble)
	}
	summary, err := run.Summary()
	if err != nil {
		return err
	}
	a.printSummary(summary)
	missing := summary.Missing(c.Expect)
	for _, pattern := range missing {
		fmt.Fprintln(a.stdout, "Missing: no verified file matches", text.Line(pattern))
	}
	a.deliver(ctx, summary.Project)
	switch {
	case !summary.Ended:
		return undecided
	case summary.Status == runs.Failed || summary.Status == runs.Unverified || len(missing) > 0:
		return objected
	}
	return nil
}

// neverBegan announces a job whose client died before its first hook, or has none.
func (c *finishCmd) neverBegan(ctx context.Context, a *app, root string, unknown error) error {
	const why = "The run never began: no hook of its client was called."
	cfg, err := a.trustedConfig(root)
	if err == nil {
		err = notify.Queue(cfg.Notify, notify.Message{
			Kind: notify.Failed, RunID: cmp.Or(c.RunID, "(none)"), Project: root, Details: []string{why, "Nothing was produced."},
		})
	}
	if a.deliver(ctx, root); err != nil || len(c.Expect) == 0 {
		return errors.Join(unknown, err)
	}
	fmt.Fprintln(a.stdout, why)
	return objected
}

// deliver sends the waiting messages now. A job's container may end with this
// command, and take a detached sender along.
func (a *app) deliver(ctx context.Context, root string) {
	ctx, cancel := context.WithTimeout(ctx, finishPatience)
	defer cancel()
	_, kept, err := notify.Deliver(ctx, a.trustedConfig)
	if a.reportUnsent(kept); err != nil {
		fmt.Fprintln(a.stderr, "gatepost:", err)
	}
	if len(kept) > 0 {
		_ = notify.Dispatch(root) // What is kept has just been reported.
	}
}
