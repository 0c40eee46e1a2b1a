package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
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
	// Little stays live, so the default would collect every few calls.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(112 << 20)
	progress, clearProgress := progressBar(a.stderr)
	result, err := replay.Run(ctx, replay.Request{
		Dir: a.dir, Catalog: a.catalog, Files: c.Files, Since: ago(c.Since), Progress: progress,
	})
	if clearProgress(); err != nil {
		return err
	}
	if c.Format == "json" {
		return writeIndented(a.stdout, result)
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

// progressBar draws on a terminal. Elsewhere draw is nil.
func progressBar(w io.Writer) (draw func(done, total int64), erase func()) {
	if _, ok := terminalWidth(w); !ok || os.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	const width = 25
	shown := -1
	return func(done, total int64) {
		if percent := int(min(100*done/max(total, 1), 100)); percent != shown {
			shown = percent
			fmt.Fprintf(w, "\r[%-*s] %d%%", width, strings.Repeat("=", percent*width/100), percent)
		}
	}, func() { fmt.Fprint(w, "\r\x1b[K") }
}
