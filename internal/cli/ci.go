package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/ci"
	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/verify/report"
)

type ciCmd struct {
	Base     string `placeholder:"REF" help:"The branch or commit that the change goes onto. The default is what the CI event names, or the main branch."`
	Approved string `placeholder:"COMMIT" help:"The full ids of commits that a person has approved, separated by commas."`
	Reports  string `placeholder:"DIR" help:"Also write JSON, SARIF and JUnit reports to DIR."`
	Comment  bool   `help:"Keep the summary in one comment on the GitHub pull request."`
	CacheDir string `placeholder:"DIR" type:"path" help:"Keep the checks' caches in DIR."`

	Flags checkFlags `embed:""`
}

func (c *ciCmd) Run(ctx context.Context, a *app, parsed *kong.Context) error {
	chosen := slices.ContainsFunc(parsed.Path, func(given *kong.Path) bool {
		return given.Flag != nil && given.Flag.Name == "format"
	})
	if !chosen && github.InActions() {
		c.Flags.Format = report.GitHub
	}
	req := ci.Request{Dir: a.dir, Catalog: a.catalog, Base: c.Base, Approved: c.Approved,
		Checks: c.Flags.request(a, project.Find(a.dir))}
	req.Checks.Env.CacheDir = c.CacheDir
	job, failure := github.CurrentJob()
	if failure == nil {
		req.Trigger, failure = ci.Detect(job)
	}
	if req.Trigger.Kind != ci.Local {
		req.Checks.Progress = nil // Some runners offer a terminal, but what they keep is a log.
	}
	if req.Trigger.Kind != ci.Local || os.Getenv("CI") != "" {
		ci.TrustCheckout()
	}
	var outcome *ci.Outcome
	if failure == nil {
		outcome, failure = ci.Run(ctx, req)
	}
	if failure != nil {
		outcome = ci.Undecided(failure)
		outcome.Checked = req.Checks
	}
	if err := c.publish(ctx, a, job, outcome, req.Trigger); err != nil {
		return err
	}
	if failure != nil && c.Flags.Format == report.Text {
		logLine(a, failure.Error())
		return undecided
	}
	for _, note := range outcome.Notes {
		logLine(a, note)
	}
	err := c.Flags.finish(a, outcome.Checked, outcome.Result)
	if outcome.Observe && errors.Is(err, objected) {
		return nil
	}
	return err
}

// publish sends the outcome everywhere but to standard output.
func (c *ciCmd) publish(
	ctx context.Context, a *app, job *github.Job, outcome *ci.Outcome, trigger ci.Trigger,
) (err error) {
	opts := reportOptions(nil, outcome.Checked)
	var reports map[string]string
	if c.Reports != "" {
		if reports, err = outcome.WriteReports(c.Reports, opts); err != nil {
			return fmt.Errorf("write the reports: %w", err)
		}
	}
	if job == nil {
		return nil
	}
	summary := ci.Summary{Outcome: outcome, Files: job.Files, Prefix: opts.Prefix, ApprovalLine: trigger.ApprovalLine}
	if c.Comment {
		if err := summary.Comment(ctx, job, c.Flags.Only); err != nil {
			logLine(a, err.Error()) // The verdict does not depend on it.
		}
	}
	return summary.Publish(reports)
}

// logLine prints text that may come from the change.
func logLine(a *app, message string) {
	report.PrintLine(a.stderr, "gatepost: "+text.Line(secret.Redact(message)))
}
