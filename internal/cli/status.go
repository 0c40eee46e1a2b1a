package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/runs"
)

type statusCmd struct {
	RunID  string `arg:"" optional:"" name:"run" help:"Show this run's timeline. The exit status is 0 only if it is verified."`
	All    bool   `help:"List the runs of every project."`
	Limit  int    `default:"20" help:"List at most this many runs; 0 lists all."`
	Format string `enum:"text,json" default:"text" help:"Output format: text or json."`
	JSON   bool   `hidden:""`
}

func (c *statusCmd) Run(ctx context.Context, a *app) error {
	c.JSON = c.JSON || c.Format == "json"
	if waiting, err := notify.Waiting(); err != nil {
		fmt.Fprintln(a.stderr, "gatepost:", err)
	} else {
		defer a.reportUnsent(waiting)
	}
	if c.RunID == "" {
		return c.list(a)
	}
	return c.show(ctx, a)
}

func (c *statusCmd) list(a *app) error {
	root := project.Find(a.dir)
	if c.All {
		root = runs.All
	}
	found, err := runs.List(root, c.Limit)
	summaries := []runs.Summary{}
	for _, run := range found {
		summary, unread := run.Summary()
		if err = errors.Join(err, unread); unread == nil {
			summary.Events, summary.Earlier = nil, 0
			summaries = append(summaries, summary)
		}
	}
	switch {
	case c.JSON:
		return errors.Join(err, a.printJSON(map[string]any{"runs": summaries}))
	case len(summaries) > 0:
		return errors.Join(err, c.table(a, summaries))
	case err == nil && c.All:
		fmt.Fprintln(a.stdout, "No runs yet.")
	case err == nil:
		fmt.Fprintf(a.stdout, "No runs in %s yet. --all lists every project's.\n", text.Line(root))
	}
	return err
}

func (c *statusCmd) table(a *app, summaries []runs.Summary) error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	about := "GOAL"
	if c.All {
		about = "PROJECT"
	}
	fmt.Fprintln(table, "RUN\tSTATUS\tAGENT\tLAST ACTIVE\tFILES\t"+about)
	for _, s := range summaries {
		if about = text.Clip(s.Goal, 60); c.All {
			about = s.Project
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\n", s.RunID, s.Status, text.Line(cmp.Or(s.Agent, "-")),
			s.Updated.Local().Format(time.DateTime), len(s.Artifacts), text.Line(cmp.Or(about, "-")))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, s := range summaries {
		for _, request := range s.Waiting {
			fmt.Fprintf(a.stdout, "\nRun %s waits: %s\n  gatepost approve %s\n", s.RunID,
				text.Line(text.Clip(request.Subject, 200)), request.Approval)
		}
	}
	return nil
}

// runReport is one run in full.
type runReport struct {
	runs.Summary
	Timeline []ledger.Entry `json:"timeline"`
	Faults   []ledger.Fault `json:"ledger_faults,omitempty"`
}

func (c *statusCmd) show(ctx context.Context, a *app) error {
	run, err := runs.Find(c.RunID)
	if err != nil {
		return err
	}
	var report runReport
	if report.Summary, err = run.Summary(); err != nil {
		return err
	}
	if report.Timeline, err = run.Timeline(); err != nil {
		return err
	}
	if _, report.Faults, err = run.Verify(ctx); err != nil {
		return err
	}
	if len(report.Faults) > 0 && report.Status == runs.Verified {
		report.Status = runs.Unverified
	}
	report.Events, report.Earlier = nil, 0
	if c.JSON {
		err = a.printJSON(report)
	} else {
		report.print(a)
	}
	if err == nil && report.Status != runs.Verified {
		return objected
	}
	return err
}

func (r runReport) print(a *app) {
	for _, entry := range r.Timeline {
		fmt.Fprintf(a.stdout, "%s  %v\n", entry.Time.Local().Format(time.DateTime), runs.Describe(entry))
	}
	fmt.Fprintln(a.stdout)
	for _, fault := range r.Faults {
		fmt.Fprintln(a.stdout, "The ledger was changed:", text.Line(fault.String()))
	}
	a.printSummary(r.Summary)
}

func (a *app) printSummary(s runs.Summary) {
	phase := "not ended"
	if s.Ended {
		phase = "ended"
	}
	fmt.Fprintf(a.stdout, "Run %s: %s (%s)\n", s.RunID, s.Status, phase)
	fields := [][2]string{{"Project", s.Project}, {"Agent", s.Agent}, {"Scope", s.Scope}, {"Record", s.Record}}
	for _, field := range fields {
		if field[1] != "" {
			fmt.Fprintf(a.stdout, "%s: %s\n", field[0], text.Line(field[1]))
		}
	}
	for _, line := range s.Lines(100) {
		fmt.Fprintln(a.stdout, line)
	}
}
