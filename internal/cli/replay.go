package cli

import (
	"context"
	"time"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/setup/replay"
)

type replayCmd struct {
	Files  []string        `arg:"" optional:"" name:"file" help:"Transcripts, ledgers or audit files, or folders of them."`
	Since  config.Duration `placeholder:"AGE" help:"Only calls newer than this, such as 30d."`
	Format string          `enum:"text,json" default:"text" help:"Output format: text or json."`
}

func (c *replayCmd) Run(ctx context.Context, a *app) error {
	progress, clearProgress := progressBar(a.stderr)
	result, err := replay.Run(ctx, replay.Request{
		Dir: a.dir, Catalog: a.catalog, Files: c.Files, Since: ago(c.Since), Progress: progress,
	})
	clearProgress()
	if err != nil {
		return err
	}
	if c.Format == "json" {
		return a.printJSON(result)
	}
	return result.WriteText(a.stdout)
}

// ago returns the time that lies so far back, or zero for no age.
func ago(age config.Duration) time.Time {
	if age == 0 {
		return time.Time{}
	}
	return time.Now().Add(-time.Duration(age))
}
