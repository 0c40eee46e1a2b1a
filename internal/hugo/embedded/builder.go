// Package embedded builds a site with Hugo as a library. It renders only the
// pages asked for, keeps of them only what [output.Index] holds, and writes
// nothing to the project.
//
// Hugo keeps its clock and a logger in global variables, so the builders of a
// process must take turns.
package embedded

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bep/clocks"
	"github.com/bep/logg"
	"github.com/fsnotify/fsnotify"
	"github.com/gohugoio/hugo/common/htime"
	"github.com/gohugoio/hugo/common/loggers"
	"github.com/gohugoio/hugo/deps"
	"github.com/gohugoio/hugo/hugofs"
	"github.com/gohugoio/hugo/hugolib"
	"github.com/gohugoio/hugo/hugolib/segments"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/sourcefs"
)

// Builder implements [build.Builder].
type Builder struct {
	spec     build.Spec
	site     *build.Site
	source   *sourcefs.FS
	hugo     *hugolib.HugoSites
	logger   loggers.Logger
	logMu    sync.Mutex
	selector *selector

	// queries holds the name under which Hugo asks about each output.
	queries map[*build.Output]segments.SegmentQuery
	// rendered holds the outputs that are up to date, and complete says that all are.
	rendered map[*build.Output]bool
	complete bool
	// bundles lists the pages that have resources.
	bundles []bundle
	// emptied holds the files that were replaced by an empty page.
	emptied map[string]bool
	// adapters holds the content of the content adapters that were left out.
	adapters map[string][]byte
	// extras is nil until it is needed.
	extras *extras
}

// Open reads a site without rendering it.
func Open(spec build.Spec) *Builder {
	b := newBuilder(spec)
	b.watchHost()
	var stubbed []build.Problem
	for range maxAttempts {
		b.read()
		faults := b.stubBrokenPages(stubbed)
		if len(faults) == 0 {
			break
		}
		stubbed = append(stubbed, faults...)
	}
	b.site.Report(stubbed...)
	b.site.Emptied, b.site.IdleAdapters = b.emptied, slices.Sorted(maps.Keys(b.adapters))
	return b
}

// Describe returns a site of which only the configuration has been read.
func Describe(spec build.Spec) *build.Site {
	b := newBuilder(spec)
	b.site = build.NewSite(spec, Version())
	b.guard(func() error {
		b.startLog(nil)
		_, err := b.configure()
		return err
	})
	return b.site
}

func newBuilder(spec build.Spec) *Builder {
	return &Builder{spec: spec, selector: &selector{}, emptied: map[string]bool{}, adapters: map[string][]byte{}, source: sourcefs.New(sourcefs.Options{
		Replaced: replaced(spec),
		CacheDir: spec.HugoCacheDir(),
		Shadow:   spec.GeneratedDir(),
		Watch:    spec.Watch,
	})}
}

func replaced(spec build.Spec) map[string][]byte {
	files := make(map[string][]byte, len(spec.Overlay))
	for name, content := range spec.Overlay {
		files[spec.Abs(name)] = content
	}
	return files
}

// read loads the configuration, the templates and the content.
func (b *Builder) read() {
	b.Close()
	b.site = build.NewSite(b.spec, Version())
	b.guard(func() error {
		b.startLog(nil)
		configs, err := b.configure()
		if err != nil || b.site.Stopped {
			return err
		}
		b.startLog(configs.GetFirstLanguageConfig().IgnoredLogs())
		files := hugofs.NewFromSourceAndDestination(&screen{imageSkipper: newImageSkipper(b.source)}, nil, flags(b.spec))
		files.PublishDir = newPublisher(b.site.Index)
		b.hugo, err = hugolib.NewHugoSites(deps.DepsCfg{Configs: configs, Fs: files, TestLogger: b.logger})
		if err != nil {
			return err
		}
		if err := b.assemble(); err != nil {
			return err
		}
		return b.listStatic()
	})
}

// assemble reads the content, or only the files of the given events, and
// takes stock of the pages.
func (b *Builder) assemble(events ...fsnotify.Event) error {
	stock := newStock(b)
	b.selector.wanted = stock.note
	if err := b.run(hugolib.BuildCfg{}, events...); err != nil {
		return err
	}
	stock.finish()
	return nil
}

// run runs one build. Errors that Hugo logs and survives are recorded as they
// come; only one that stopped it is returned.
func (b *Builder) run(cfg hugolib.BuildCfg, events ...fsnotify.Event) error {
	cfg.NoBuildLock = true
	err := b.hugo.Build(cfg, events...)
	if err != nil && strings.HasPrefix(err.Error(), "logged ") {
		return nil
	}
	return err
}

// guard runs Hugo with this builder's clock and logger, and records a failure.
func (b *Builder) guard(work func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			b.site.Stop(fmt.Errorf("%s%v", build.Crash, cause))
		}
	}()
	htime.Clock = clocks.Fixed(b.spec.Now)
	if b.logger != nil {
		loggers.SetGlobalLogger(b.logger)
	}
	if err := work(); err != nil {
		b.site.Stop(err)
	}
}

func (b *Builder) startLog(ignored map[string]bool) {
	b.logger = loggers.New(loggers.Options{
		StdOut: io.Discard, StdErr: io.Discard, SuppressStatements: ignored,
		HandlerPost: func(entry *logg.Entry) error {
			problem := build.Problem{Text: strings.TrimSpace(entry.Message), Warning: entry.Level < logg.LevelError}
			for _, field := range entry.Fields {
				if field.Name == loggers.FieldNameCmd {
					problem.Text = fmt.Sprint(field.Value, ": ", problem.Text)
				}
			}
			b.logMu.Lock()
			defer b.logMu.Unlock()
			if problem.Matters() {
				b.site.Report(problem)
			}
			return nil
		},
	})
	loggers.SetGlobalLogger(b.logger)
}

// Site implements [build.Builder].
func (b *Builder) Site() *build.Site { return b.site }

// Render implements [build.Builder].
func (b *Builder) Render(outputs []*build.Output) {
	wanted := map[segments.SegmentQuery]bool{}
	for _, out := range outputs {
		if !b.rendered[out] {
			wanted[b.queries[out]] = true
		}
	}
	if len(wanted) > 0 && !b.complete {
		b.render(func(query segments.SegmentQuery) bool { return wanted[query] }, outputs)
	}
}

// RenderAll implements [build.Builder]. Of the feeds that Hugo's own template
// makes, the home page's stands for all.
func (b *Builder) RenderAll() {
	if b.complete {
		return
	}
	var outputs []*build.Output
	skipped := map[segments.SegmentQuery]bool{}
	for out, query := range b.queries {
		if out.IsPlainFeed() && out.Page.Kind != "home" {
			skipped[query] = true
		} else {
			outputs = append(outputs, out)
		}
	}
	b.render(func(query segments.SegmentQuery) bool { return !skipped[query] }, outputs)
	b.complete = true
}

func (b *Builder) render(wanted func(segments.SegmentQuery) bool, outputs []*build.Output) {
	if b.site.Stopped {
		return
	}
	b.selector.wanted = wanted
	// Hugo takes any build but the first for a rebuild, which needs watching
	// and leaves out aliases. These pages are rendered for the first time.
	b.hugo.BuildState.BuildCounter.Store(0)
	b.guard(func() error { return b.run(hugolib.BuildCfg{PartialReRender: true}) })
	for _, out := range outputs {
		b.rendered[out] = true
		if !out.Alias {
			b.site.Index.Expect(out.Address, false) // A layout that prints nothing makes no file.
		}
	}
}

// IsComplete implements [build.Builder].
func (b *Builder) IsComplete() bool { return b.complete }

// Close implements [build.Builder].
func (b *Builder) Close() {
	if b.hugo != nil {
		_ = b.hugo.Close() // It only ends helpers such as Dart Sass.
		b.hugo = nil
	}
}

// selector stands in for Hugo's render segments, which decide for each page
// and format whether it is rendered.
type selector struct {
	wanted func(segments.SegmentQuery) bool
}

func (*selector) ShouldExcludeCoarse(segments.SegmentQuery) bool { return false }

func (s *selector) ShouldExcludeFine(query segments.SegmentQuery) bool { return !s.wanted(query) }
