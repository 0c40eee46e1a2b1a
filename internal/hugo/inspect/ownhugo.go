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
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// answerAsItIs asks the embedded Hugo, unless the site names or pins another,
// or the embedded one fails in a way that another may not.
func (r *run) answerAsItIs(ctx context.Context, request wire.Request) wire.Response {
	program := r.spec.Binary
	if program == "" && r.isPinnedOnPath() {
		program = "hugo"
	}
	if r.own == nil && program == "" {
		if response, suffices := r.answerEmbedded(request); suffices {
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

// answerEmbedded reports whether the embedded Hugo's answer will do, or the hugo on PATH must be asked.
// That takes a whole build, so after an edit of pages it is spared if they render without error with stand-ins.
func (r *run) answerEmbedded(request wire.Request) (response wire.Response, suffices bool) {
	if r.standIn == nil {
		response = r.embedded.answer(request)
		site := r.embedded.live().Site()
		if !site.WantsOtherHugo(r.spec) {
			return response, true
		}
		_, err := exec.LookPath("hugo")
		if err != nil || !r.spec.Trusted && (response.Failure == nil || response.Failure.Kind != wire.Lacking) {
			return response, true
		}
		if !r.spec.AfterEdit || !r.spec.Trusted || !changesOnlyPages(site, request) || !r.embedded.wantsStandIns() {
			return response, false
		}
		r.useStandIns(nil, nil)
	}
	response = r.standIn.answer(request)
	r.rememberLack()
	if response.Failure == nil && response.Incomplete == nil {
		return response, true
	}
	r.standIn, r.embedded = nil, r.embeddedView(r.spec) // The stand-ins' build has replaced the kept one.
	r.embedded.isApart = true
	return response, false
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
