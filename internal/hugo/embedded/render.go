package embedded

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gohugoio/hugo/hugolib"
	"github.com/gohugoio/hugo/hugolib/segments"

	"github.com/gatepost/gatepost/internal/hugo/build"
)

// Render implements [build.Builder].
func (b *Builder) Render(outputs []*build.Output) {
	wanted := map[segments.SegmentQuery]bool{}
	for _, out := range outputs {
		if !b.rendered[out] {
			wanted[b.queries[out]], b.rendered[out] = true, true
		}
	}
	if len(wanted) == 0 || b.complete {
		return
	}
	b.render(selector{
		walks: func(segments.SegmentQuery) bool { return len(wanted) > 0 },
		renders: func(query segments.SegmentQuery) bool {
			defer delete(wanted, query)
			return wanted[query]
		},
	})
}

// RenderAll implements [build.Builder].
func (b *Builder) RenderAll() {
	if !b.complete {
		b.render(selector{always, always})
		b.complete = !b.site.Stopped
	}
}

// IsComplete implements [build.Builder].
func (b *Builder) IsComplete() bool { return b.complete }

// After the tenth page that fails, Hugo's workers leave. If pages are still
// queued for them, Hugo waits for ever and never gives its errors. gatepost
// then renders the last pages again in a new build, with a worker for each so
// that none is queued.
const (
	// giveUpDelay is how long a build gets to end after its tenth error.
	giveUpDelay = 300 * time.Millisecond
	// The last fewRetried pages are rendered again and, if none of them fails, the last manyRetried.
	fewRetried, manyRetried = 8, 256
)

var errHung = errors.New("ten or more pages fail to render")

func (b *Builder) render(wanted selector) {
	if b.site.Stopped {
		return
	}
	var (
		mu     sync.Mutex
		queued []segments.SegmentQuery
	)
	b.selector.walks = wanted.walks
	b.selector.renders = func(query segments.SegmentQuery) bool {
		if !wanted.renders(query) {
			return false
		}
		mu.Lock()
		defer mu.Unlock()
		queued = append(queued, query)
		return true
	}
	b.guard(func() error {
		ended := b.startRendering()
		select {
		case err := <-ended:
			return err
		case <-b.hugo.Done():
		}
		select {
		case err := <-ended:
			return err
		case <-time.After(giveUpDelay):
		}
		b.log.abandon()
		mu.Lock()
		last := slices.Clone(queued[max(0, len(queued)-manyRetried):])
		mu.Unlock()
		b.site.Index = b.site.Index.WithoutRendered() // The abandoned build may still add to its own.
		if err := b.errorsOf(last[max(0, len(last)-fewRetried):]); !errors.Is(err, errHung) {
			return err
		}
		return b.errorsOf(last)
	})
}

// startRendering renders what the selector wants, and sends how that ended.
func (b *Builder) startRendering() <-chan error {
	hugo, ended := b.hugo, make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				ended <- fmt.Errorf("%s%v", build.Crash, cause)
			}
		}()
		ended <- walkPages(hugo)
	}()
	return ended
}

// walkPages has Hugo render what the selector wants of a site that it has read.
func walkPages(hugo *hugolib.HugoSites) error {
	// Hugo takes any build but the first for a rebuild, which needs watching
	// and leaves out aliases. These pages are rendered for the first time.
	hugo.BuildState.BuildCounter.Store(0)
	return runHugo(hugo, hugolib.BuildCfg{PartialReRender: true})
}

// errorsOf returns why some pages fail to render.
func (b *Builder) errorsOf(pages []segments.SegmentQuery) error {
	const workers = "HUGO_NUMWORKERMULTIPLIER"
	again := Open(b.spec)
	defer again.Close()
	if again.site.Stopped {
		return errHung
	}
	defer os.Setenv(workers, os.Getenv(workers))
	if err := os.Setenv(workers, strconv.Itoa(len(pages))); err != nil {
		return err
	}
	*again.selector = selector{always, func(query segments.SegmentQuery) bool { return slices.Contains(pages, query) }}
	if err := <-again.startRendering(); err != nil {
		return err
	}
	return errHung
}
