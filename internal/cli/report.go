package cli

import (
	"context"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/activity"
)

type reportCmd struct {
	Files  []string        `arg:"" optional:"" name:"file" help:"Audit files, or folders of them. The default is your ledger."`
	Since  config.Duration `placeholder:"AGE" help:"Only what is newer than this, such as 7d."`
	Format string          `enum:"text,json,html" default:"text" help:"Output format: text, json or html."`
}

func (c *reportCmd) Run(ctx context.Context, a *app) error {
	report, err := activity.Read(ctx, c.Files, ago(c.Since))
	switch {
	case err != nil:
		return err
	case c.Format == "json":
		return a.printJSON(report)
	case c.Format == "html":
		return report.WriteHTML(a.stdout)
	}
	return report.WriteText(a.stdout)
}
