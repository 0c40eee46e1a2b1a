package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/undo"
)

type undoCmd struct {
	Paths []string `arg:"" optional:"" name:"path" help:"Undo only the latest call that changed each of these."`
	List  bool     `help:"Show what can be brought back, and change nothing."`
	Call  string   `placeholder:"ID" help:"Undo this call from the list, and not the latest."`
}

func (c *undoCmd) Run(ctx context.Context, a *app) error {
	journal, err := undo.Open(project.Find(a.dir))
	if err != nil {
		return err
	}
	paths := make([]string, len(c.Paths))
	for i, path := range c.Paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(a.dir, path)
		}
		paths[i] = project.ResolveFolders(filepath.Clean(path))
	}
	steps, err := journal.History(paths)
	if err != nil {
		return err
	}
	if c.Call != "" {
		steps = slices.DeleteFunc(steps, func(step undo.Step) bool { return step.ID != c.Call })
	}
	if c.List {
		listSteps(a, journal, steps, len(paths) > 0 || c.Call != "")
		return nil
	}
	changes, unchanged := undo.Latest(steps, paths)
	if c.Call != "" && len(steps) > 0 {
		changes, unchanged = steps[0].Changes, nil
	}
	for _, path := range unchanged {
		fmt.Fprintf(a.stderr, "gatepost: no call that can be undone changed %s\n", text.Line(journal.Name(path)))
	}
	if len(changes) == 0 {
		fmt.Fprintln(a.stdout, "There is nothing to bring back.")
		return objected
	}
	if err := restore(ctx, a, journal, changes); err != nil || len(unchanged) == 0 {
		return err
	}
	return objected
}

func restore(ctx context.Context, a *app, journal *undo.Journal, changes []undo.Change) error {
	outcomes, replacedID, err := journal.Restore(ctx, changes)
	for _, outcome := range outcomes {
		name := text.Line(journal.Name(outcome.Path))
		if outcome.Err == nil {
			fmt.Fprintln(a.stdout, "brought back", name)
			continue
		}
		fmt.Fprintf(a.stderr, "gatepost: cannot bring back %s: %s\n", name, text.Line(outcome.Err.Error()))
		if err == nil {
			err = objected
		}
	}
	if replacedID != "" {
		fmt.Fprintf(a.stdout, "What this replaced is kept: gatepost undo --call %s\n", replacedID)
	}
	return err
}

func listSteps(a *app, journal *undo.Journal, steps []undo.Step, whole bool) {
	const maxFiles = 50
	if len(steps) == 0 {
		fmt.Fprintln(a.stdout, "There is nothing to bring back.")
	}
	for _, step := range steps {
		when := step.Time.Local().Format(time.DateTime)
		fmt.Fprintf(a.stdout, "%s  %s  %s\n", step.ID, when, text.Line(text.Clip(step.Subject, 120)))
		for i, change := range step.Changes {
			if i == maxFiles && !whole {
				fmt.Fprintf(a.stdout, "  and %d more: gatepost undo --list --call %s\n", len(step.Changes)-i, step.ID)
				break
			}
			what, note := "changed", ""
			if change.Deleted {
				what = "deleted"
			}
			if change.NoCopy != "" {
				note = " (no copy: " + change.NoCopy + ")"
			}
			fmt.Fprintf(a.stdout, "  %s %s\n", what, text.Line(journal.Name(change.Path)+note))
		}
	}
}
