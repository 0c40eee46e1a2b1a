package embedded

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/bep/logg"
	"github.com/gohugoio/hugo/common/loggers"

	"github.com/gatepost/gatepost/internal/hugo/build"
)

// problemLog records what Hugo logs as the problems of a site.
type problemLog struct {
	mu sync.Mutex
	// site is nil once the build has been abandoned.
	site *build.Site
}

func (b *Builder) startLog(ignored map[string]bool) {
	b.log = &problemLog{site: b.site}
	b.logger = loggers.New(loggers.Options{
		StdOut: io.Discard, StdErr: io.Discard, SuppressStatements: ignored, HandlerPost: b.log.record,
	})
	loggers.SetGlobalLogger(b.logger)
}

func (l *problemLog) record(entry *logg.Entry) error {
	problem := build.Problem{Text: strings.TrimSpace(entry.Message), Warning: entry.Level < logg.LevelError}
	for _, field := range entry.Fields {
		if field.Name == loggers.FieldNameCmd {
			problem.Text = fmt.Sprint(field.Value, ": ", problem.Text)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.site != nil {
		l.site.Report(problem)
	}
	return nil
}

// abandon makes the log deaf to a build that may still be running.
func (l *problemLog) abandon() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.site = nil
}
