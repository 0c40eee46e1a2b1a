package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/verify/report"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

type checkCmd struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"Files or folders. The default is the whole project."`
	Changed string   `placeholder:"REF" help:"Check what changed since HEAD left REF. Older faults do not fail."`

	Fix            bool `help:"Apply the fixes that are certain, then check again."`
	UpdateBaseline bool `help:"Accept today's faults in .gatepost/baseline.json."`

	Flags checkFlags `embed:""`
}

// checkFlags are the flags that check and ci share.
type checkFlags struct {
	Only    []string      `placeholder:"CHECK" help:"Run only the checks with these names."`
	Offline bool          `help:"Skip the checks that need the network."`
	Now     moment        `placeholder:"RFC3339" help:"Judge dates as if it were this time."`
	Strict  bool          `help:"Exit 1 if something could not be verified."`
	Format  report.Format `enum:"text,json,github,sarif,junit" default:"text" help:"One of ${enum}."`
}

// moment is a time given on the command line.
type moment struct{ time time.Time }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (m *moment) UnmarshalText(written []byte) (err error) {
	standard := strings.ToUpper(strings.Replace(string(written), " ", "T", 1))
	if m.time, err = time.Parse(time.RFC3339, standard); err != nil {
		return fmt.Errorf("%q is not a time with a zone, such as 2027-01-15T12:00:00Z", written)
	}
	return nil
}

func (c *checkCmd) Run(ctx context.Context, a *app) error {
	root, cfg, err := a.load()
	if err != nil {
		return err
	}
	req := c.Flags.request(a, root)
	req.Config, req.Accept, req.ShrinkBaseline, req.PrintOnly = cfg, c.UpdateBaseline, true, true
	if c.Fix {
		req.Fix = runner.FixAll
	}
	if c.UpdateBaseline && c.Changed != "" {
		return errors.New("--update-baseline accepts the faults of files as they are; leave out --changed")
	}
	if c.Changed != "" {
		repo, err := git.Open(root)
		if err != nil {
			return fmt.Errorf("--changed: %w", err)
		}
		defer repo.Close()
		if req.Change, err = repo.Changed(ctx, c.Changed); err != nil {
			return fmt.Errorf("--changed: %w", err)
		}
	}
	for _, path := range c.Paths {
		name, inside := project.Name(root, a.dir, path)
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("cannot check %s: no such file or folder", text.Line(path))
		} else if !inside {
			return fmt.Errorf("cannot check %s: it is outside the project %s; use -C to choose another",
				text.Line(path), text.Line(root))
		}
		req.Paths = append(req.Paths, name)
	}
	result, err := runner.Run(ctx, req)
	if err != nil {
		return err
	}
	if c.UpdateBaseline {
		accepted := len(result.Findings) - len(slices.DeleteFunc(slices.Clone(result.Findings), runner.IsOlder))
		fmt.Fprintf(a.stderr, "Faults accepted in %s: %d\n", runner.BaselineFile, accepted)
	}
	return c.Flags.finish(a, req, result)
}

// request returns what the flags ask of the runner, but for Config, Paths and Change.
func (f *checkFlags) request(a *app, root string) runner.Request {
	return runner.Request{
		Env: checks.Env{
			Root: root, Now: f.Now.time, NowFixed: !f.Now.time.IsZero(), Offline: f.Offline, Trusted: true,
		},
		Only:     f.Only,
		Progress: progressLine(a.stderr),
	}
}

// finish prints a result and returns the exit status that it calls for.
func (f *checkFlags) finish(a *app, req runner.Request, result runner.Result) error {
	if err := report.Write(a.stdout, f.Format, result, reportOptions(a.stdout, req)); err != nil {
		return err
	}
	return f.exit(result.Status)
}

func (f *checkFlags) exit(status runner.Status) error {
	switch {
	case status == runner.Errored:
		return undecided
	case status == runner.Failed, status == runner.Incomplete && f.Strict:
		return objected
	default:
		return nil
	}
}

// reportOptions says how to print the result of a request to w.
func reportOptions(w io.Writer, req runner.Request) report.Options {
	opts := report.Options{Change: req.Change, Source: (&checks.Tree{Env: req.Env}).ReadFile}
	if repo, err := git.Open(req.Env.Root); err == nil {
		opts.Prefix = repo.Prefix()
	}
	if _, ok := terminalWidth(w); ok {
		opts.Excerpts = true
		opts.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return opts
}
