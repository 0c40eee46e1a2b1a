package inspect

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/external"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// run is one state of the project, as each Hugo builds it.
type run struct {
	id       string
	spec     build.Spec
	embedded *view
	// own is the view of the site's own hugo, once there is reason to use it.
	own     *view
	newOwn  func(program string) *view
	closers []func()
	// told holds the inputs that earlier responses have named, and listed the
	// builds that can have no more.
	told   map[string]bool
	listed map[build.Builder]bool
}

// view is one state of the project as one Hugo builds it. Builds are made on
// first use.
type view struct {
	spec    build.Spec
	session *Session
	// open makes a build, with the embedded Hugo or with another.
	open       func(build.Spec) build.Builder
	isEmbedded bool
	builds     map[bool]build.Builder
}

func newRun(ctx context.Context, session *Session, id string, spec build.Spec) *run {
	r := &run{id: id, spec: spec, told: map[string]bool{}, listed: map[build.Builder]bool{}}
	r.embedded = &view{spec: spec, session: session, isEmbedded: true, builds: map[bool]build.Builder{}}
	r.embedded.open = func(spec build.Spec) build.Builder {
		builder, kept := session.open(spec)
		if !kept {
			r.closers = append(r.closers, builder.Close)
		}
		return builder
	}
	r.newOwn = func(program string) *view {
		open := func(spec build.Spec) build.Builder {
			return external.Open(ctx, spec, program, embedded.Describe(spec), func() []build.Problem {
				builder := r.embedded.build(spec.Preview)
				builder.RenderAll()
				return slices.DeleteFunc(slices.Clone(builder.Site().Problems), func(p build.Problem) bool {
					_, isNeed := p.Need(spec)
					return isNeed
				})
			})
		}
		return &view{spec: spec, session: session, builds: map[bool]build.Builder{}, open: open}
	}
	return r
}

func (r *run) close() {
	for _, closer := range r.closers {
		closer()
	}
}

func (v *view) live() build.Builder { return v.build(false) }

func (v *view) preview() build.Builder { return v.build(true) }

func (v *view) build(preview bool) build.Builder {
	if v.builds[preview] == nil {
		spec := v.spec
		spec.Preview = preview
		v.builds[preview] = v.open(spec)
	}
	return v.builds[preview]
}

// renew replaces the builds that have been updated by new ones. An update can
// leave lists and their pagers stale, which matters when all pages are judged.
func (v *view) renew() {
	for _, preview := range []bool{false, true} {
		if kept := v.session.kept[preview]; v.isEmbedded && kept != nil && len(kept.Site().Updated) > 0 {
			v.session.forget(preview)
			delete(v.builds, preview)
		}
	}
}

// answer asks the embedded Hugo, unless the site names its own or the embedded
// one fails in a way that another may not.
func (r *run) answer(request wire.Request) wire.Response {
	program := r.spec.Binary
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
		if failure := r.useOwn(program); failure != nil {
			return wire.Response{Failure: failure}
		}
	}
	return r.own.answer(request)
}

func (r *run) useOwn(program string) *wire.Failure {
	if !r.spec.Trusted {
		return &wire.Failure{Reason: fmt.Sprintf("the site needs its own Hugo, %q, which was not started; run `gatepost trust` to allow it", program)}
	}
	if strings.ContainsRune(filepath.ToSlash(program), '/') {
		program = r.spec.Abs(program)
	}
	found, err := exec.LookPath(program)
	if err != nil {
		return &wire.Failure{Kind: wire.Lacking, Reason: fmt.Sprintf(
			"this site cannot be built here: its own Hugo, %q, was not found; install it, or remove hugo.binary from gatepost.yaml", r.spec.Binary)}
	}
	r.own = r.newOwn(found)
	return nil
}

func (v *view) answer(request wire.Request) wire.Response {
	scope := v.scope(request)
	v.render(scope)
	var response wire.Response
	switch request.Question {
	case wire.AskBuild:
		response = v.buildFindings(scope)
	case wire.AskLinks:
		response = v.linkFindings(scope)
	case wire.AskExternal:
		response = v.externalLinks(scope)
	default:
		response.Failure = &wire.Failure{Kind: wire.Lacking, Reason: fmt.Sprintf("unknown question %q", request.Question)}
	}
	if refused := v.live().Site().Refused; refused != "" {
		response.Incomplete = append(response.Incomplete, refused)
	}
	return response
}
