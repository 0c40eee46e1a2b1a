// Package embedded builds a site with Hugo as a library. It renders only the
// pages asked for, keeps of them only what [output.Index] holds, and writes
// nothing to the project.
//
// Hugo keeps its clock and a logger in global variables, so the builders of a
// process must take turns.
package embedded

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bep/clocks"
	"github.com/fsnotify/fsnotify"
	"github.com/gohugoio/hugo/common/htime"
	"github.com/gohugoio/hugo/common/loggers"
	"github.com/gohugoio/hugo/deps"
	"github.com/gohugoio/hugo/hugofs"
	"github.com/gohugoio/hugo/hugolib"
	"github.com/gohugoio/hugo/hugolib/segments"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/sourcefs"
)

// Builder implements [build.Builder].
type Builder struct {
	spec     build.Spec
	site     *build.Site
	source   *sourcefs.FS
	hugo     *hugolib.HugoSites
	logger   loggers.Logger
	log      *problemLog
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
	// fronts holds a sum of each page's front matter as Hugo last read it, if the site is watched.
	fronts sync.Map
	// extras is nil until it is needed.
	extras *extras
}

// Open reads a site without rendering it.
func Open(spec build.Spec) *Builder {
	b := newBuilder(spec)
	b.noteFiles(layout.DeployFiles(spec.Project(), spec.Dir)...)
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
	source := sourcefs.New(sourcefs.Options{
		Replaced: replaced(spec),
		CacheDir: spec.HugoCacheDir(),
		Shadow:   spec.GeneratedDir(),
		Watch:    spec.Watch,
	})
	return &Builder{
		spec: spec, source: source, selector: &selector{}, emptied: map[string]bool{}, adapters: map[string][]byte{},
	}
}

func replaced(spec build.Spec) map[string][]byte {
	files := make(map[string][]byte, len(spec.Overlay))
	for name, content := range spec.Overlay {
		files[spec.Abs(name)] = content
	}
	if spec.StandIns {
		maps.Copy(files, configStandIns(spec))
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
		source := &pageLimiter{imageSkipper: newImageSkipper(b.source, b.spec)}
		if b.spec.Watch {
			source.fronts = &b.fronts
		}
		files := hugofs.NewFromSourceAndDestination(withStandIns(source, b.spec, b.site), nil, flags(b.spec))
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
// lists the pages.
func (b *Builder) assemble(events ...fsnotify.Event) error {
	inventory := newInventory(b)
	b.selector.walks = inventory.noteFormat
	if err := runHugo(b.hugo, hugolib.BuildCfg{}, events...); err != nil {
		return err
	}
	if err := inventory.visitPages(); err != nil {
		return err
	}
	inventory.finish()
	return nil
}

// runHugo runs one build. Errors that Hugo logs and survives are recorded as
// they come; only one that stopped it is returned.
func runHugo(hugo *hugolib.HugoSites, cfg hugolib.BuildCfg, events ...fsnotify.Event) error {
	cfg.NoBuildLock = true
	err := hugo.Build(cfg, events...)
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
	allowPlainCode()
	colourCode.Store(b.spec.KeepHTML)
	htime.Clock = clocks.Fixed(b.spec.Now)
	if b.logger != nil {
		loggers.SetGlobalLogger(b.logger)
	}
	if err := work(); err != nil {
		b.site.Stop(err)
	}
}

// Site implements [build.Builder].
func (b *Builder) Site() *build.Site { return b.site }

// Inputs implements [build.Builder].
func (b *Builder) Inputs() []string {
	// That the folders above the site exist goes without saying.
	lookedFor := slices.DeleteFunc(b.source.Used(sourcefs.LookedFor), func(name string) bool {
		return strings.HasPrefix(b.spec.SiteDir()+separator, strings.TrimSuffix(name, separator)+separator)
	})
	inputs := slices.Concat(b.source.Used(sourcefs.Read), b.source.Used(sourcefs.Listed), lookedFor)
	for _, dir := range b.site.ThemeDirs {
		if strings.HasPrefix(dir, b.spec.HugoCacheDir()) {
			inputs = append(inputs, dir) // A downloaded module never changes, but may be removed.
		}
	}
	return append(inputs, b.site.PackageFiles(b.spec)...)
}

const separator = string(filepath.Separator)

// Close implements [build.Builder].
func (b *Builder) Close() {
	if b.hugo != nil {
		_ = b.hugo.Close() // It only ends helpers such as Dart Sass.
		b.hugo = nil
	}
}
