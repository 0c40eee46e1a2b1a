package cli

import (
	"context"
	"fmt"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/runs"
)

type logCmd struct {
	Verify logVerifyCmd `cmd:"" help:"Find ledger lines that were edited, removed or reordered."`
}

type logVerifyCmd struct {
	RunID string `arg:"" optional:"" name:"run" help:"The run; by default every run of every project."`
}

func (c *logVerifyCmd) Run(ctx context.Context, a *app) error {
	all, err := c.selected()
	if err != nil {
		return err
	}
	var total, broken, unread int
	for _, run := range all {
		lines, faults, err := run.Verify(ctx)
		total += lines
		if err != nil {
			unread++
			fmt.Fprintf(a.stderr, "gatepost: run %s: %v\n", run.ID(), err)
		}
		if len(faults) > 0 {
			broken++
		}
		for _, fault := range faults {
			fmt.Fprintln(a.stdout, text.Line(fault.String()))
		}
	}
	switch {
	case broken > 0:
		fmt.Fprintf(a.stdout, "The ledger was changed in %d of %d runs.\n", broken, len(all))
		return objected
	case unread > 0:
		return undecided
	}
	fmt.Fprintf(a.stdout, "The ledger is intact (runs: %d, lines: %d).\n", len(all), total)
	return nil
}

func (c *logVerifyCmd) selected() ([]*runs.Run, error) {
	if c.RunID == "" {
		return runs.List(runs.All, 0)
	}
	run, err := runs.Find(c.RunID)
	return []*runs.Run{run}, err
}
