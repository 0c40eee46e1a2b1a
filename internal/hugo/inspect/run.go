package inspect

import (
	"context"
	"sync"
	"time"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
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
	// stand-ins, once neither can build the site here, or after an edit in place of own.
	embedded, own, standIn *view
	// themeless is the view without the theme, once that has turned out to be absent.
	themeless *view
	// lacks is the answer to hugo.build that the stand-ins make up for, if no Hugo can build the site.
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
	if r.lacks == nil {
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
