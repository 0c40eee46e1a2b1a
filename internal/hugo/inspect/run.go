package inspect

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/external"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// run is one state of the project, as each Hugo builds it.
type run struct {
	id      string
	spec    build.Spec
	session *Session
	started time.Time

	// embedded is the view of the embedded Hugo, and own that of a hugo program
	// once there is reason to use one. standIn is the embedded Hugo's view with
	// stand-ins, once neither can build the site here.
	embedded, own, standIn *view
	// themeless is the view without the theme, once that has turned out to be absent.
	themeless *view
	// lacks is the answer to hugo.build that the stand-ins make up for.
	lacks *wire.Response
	// resumed says that lacks was not found out by this run, but remembered.
	resumed        bool
	retries        int
	opened         []build.Builder
	isPinnedOnPath func() bool

	// told holds the inputs that earlier responses have named, and listed the
	// builds that can have no more.
	told   map[string]bool
	listed map[build.Builder]bool
}

func newRun(ctx context.Context, session *Session, id string, spec build.Spec) *run {
	r := &run{id: id, spec: spec, session: session, started: time.Now(), told: map[string]bool{},
		listed: map[build.Builder]bool{}}
	r.embedded = r.embeddedView(spec)
	r.isPinnedOnPath = sync.OnceValue(func() bool { return isPinnedOnPath(ctx, spec) })
	go r.isPinnedOnPath() // Meanwhile the site is read.
	return r
}

func (r *run) embeddedView(spec build.Spec) *view {
	v := &view{spec: spec, session: r.session, isEmbedded: true, builds: builds{}}
	v.open = func(spec build.Spec) build.Builder {
		if !v.isApart {
			if kept := r.session.keep(spec); kept != nil {
				return kept
			}
		}
		r.opened = append(r.opened, embedded.Open(spec))
		return r.opened[len(r.opened)-1]
	}
	return v
}

func (r *run) ownView(ctx context.Context, program string) *view {
	open := func(spec build.Spec) build.Builder {
		own := external.Open(ctx, spec, program, embedded.Describe(spec), func() []build.Problem {
			builder := r.embedded.build(spec.Kind)
			builder.RenderAll()
			return slices.DeleteFunc(slices.Clone(builder.Site().Problems), func(p build.Problem) bool {
				_, isNeed := p.Need(spec)
				return isNeed
			})
		})
		copyLayouts(r.embedded.live().Site(), own.Site())
		return own
	}
	return &view{spec: r.spec, session: r.session, builds: builds{}, open: open}
}

// copyLayouts adds what a hugo program does not tell, so that a link is blamed
// on the same file whichever Hugo has built the site.
func copyLayouts(from, to *build.Site) {
	for _, out := range build.OutputsOf(to.Pages) {
		if known := from.OutputsAt(out.Address); known != nil {
			out.Layout = known[0].Layout
		}
	}
}

func (r *run) close() {
	for _, builder := range r.opened {
		builder.Close()
	}
}

// reader returns the view that reads pages' front matter.
func (r *run) reader() *view {
	if r.standIn != nil {
		return r.standIn
	}
	return r.embedded
}

// judging returns the view whose answers count.
func (r *run) judging() *view {
	if r.standIn == nil && r.own != nil {
		return r.own
	}
	return r.reader()
}

// answer asks the Hugo that suits the site. If it lacks a tool or is of the
// wrong version, all but the build itself is judged with stand-ins.
func (r *run) answer(ctx context.Context, request wire.Request) wire.Response {
	if request.Question == wire.AskPages {
		if v := r.reader(); !v.live().Site().Configured && !v.spec.StandIns && v.wantsStandIns() {
			spec := r.spec
			spec.StandIns = true
			return r.embeddedView(spec).pages(request) // A hugo program may still do the building.
		}
		return r.reader().pages(request)
	}
	if request.Question == wire.AskStable && request.Past == nil {
		r.reader().live() // It tells which files are the site's.
		return wire.Response{}
	}
	response := r.answerRendered(ctx, request)
	if request.Question == wire.AskLinks && response.Failure != nil && r.judging().lacksTheme() {
		return r.linksWithoutTheme(request, response)
	}
	return response
}

// answerRendered answers a question for which pages are rendered.
func (r *run) answerRendered(ctx context.Context, request wire.Request) wire.Response {
	if r.standIn == nil {
		response := r.answerAsItIs(ctx, request)
		v := r.judging()
		if v.builds[build.Live] == nil || !v.wantsStandIns() {
			return response
		}
		lacks := v.buildFindings(&scope{Request: wire.Request{AfterEdit: true}})
		if response.Failure != nil && response.Failure.Kind == wire.Partial {
			lacks = wire.Response{Failure: response.Failure} // With trust, a hugo on PATH would have been tried.
		}
		r.useStandIns(&lacks, nil)
	}
	return r.answerWithStandIns(request)
}

// answerAsItIs asks the embedded Hugo, unless the site names or pins another,
// or the embedded one fails in a way that another may not.
func (r *run) answerAsItIs(ctx context.Context, request wire.Request) wire.Response {
	program := r.spec.Binary
	if program == "" && r.isPinnedOnPath() {
		program = "hugo"
	}
	if r.own == nil && program == "" {
		response := r.embedded.answer(request)
		if !r.embedded.live().Site().WantsOtherHugo(r.spec) {
			return response
		}
		_, err := exec.LookPath("hugo")
		if err != nil || !r.spec.Trusted && (response.Failure == nil || response.Failure.Kind != wire.Lacking) {
			return response
		}
		program = "hugo"
	}
	if r.own == nil {
		if failure := r.useOwn(ctx, program); failure != nil {
			return wire.Response{Failure: failure}
		}
	}
	return r.own.answer(request)
}

// isPinnedOnPath reports whether the hugo on PATH is the release that the site
// pins, and the embedded one is not. After an edit, speed counts for more.
func isPinnedOnPath(ctx context.Context, spec build.Spec) bool {
	if spec.AfterEdit || !spec.Trusted || spec.Binary != "" {
		return false
	}
	pin, pinned := layout.PinnedVersion(spec.Project(), spec.Dir)
	return pinned && !pin.SameRelease(embedded.Version()) && pin.SameRelease(external.Version(ctx, "hugo"))
}

func (r *run) useOwn(ctx context.Context, program string) *wire.Failure {
	if !r.spec.Trusted {
		return &wire.Failure{Reason: fmt.Sprintf(
			"the site needs its own Hugo, %q, which was not started; run `gatepost trust` to allow it", program)}
	}
	if strings.ContainsRune(filepath.ToSlash(program), '/') {
		program = r.spec.Abs(program)
	}
	found, err := exec.LookPath(program)
	if err != nil {
		return &wire.Failure{Kind: wire.Lacking,
			Reason: fmt.Sprintf("this site cannot be built here: its own Hugo, %q, "+
				"was not found; install it, or remove hugo.binary from gatepost.yaml", r.spec.Binary)}
	}
	r.own = r.ownView(ctx, found)
	return nil
}
