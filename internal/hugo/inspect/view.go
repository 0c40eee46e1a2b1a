package inspect

import (
	"fmt"
	"maps"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// view is one state of the project as one Hugo builds it. Builds are made on
// first use.
type view struct {
	spec    build.Spec
	session *Session
	// open makes a build, with the embedded Hugo or with another.
	open       func(build.Spec) build.Builder
	isEmbedded bool
	builds     builds
	// isApart says that the view no longer uses the session's builds.
	isApart bool
	pinned  *layout.Pin
	// shownOn holds, for each dead link, a few pages that show it.
	shownOn map[faultID][]string
	// leadsIntoChange says that one of them names an anchor of a changed page.
	leadsIntoChange bool
	// ignoreLines holds the lines of each folder's .gitignore.
	ignoreLines map[string][]string
	// certainty is the last one made, for a build without the theme.
	certainty *certainty

	// past is the site before the change, and added lists the change's new pages by their traits.
	past  *build.Site
	added map[string][]string
}

// builds holds a site's builds by their kind.
type builds map[build.Kind]build.Builder

func (v *view) live() build.Builder { return v.build(build.Live) }

func (v *view) preview() build.Builder { return v.build(build.Preview) }

func (v *view) build(kind build.Kind) build.Builder {
	if v.builds[kind] == nil {
		spec := v.spec
		spec.Kind = kind
		v.builds[kind] = v.open(spec)
	}
	return v.builds[kind]
}

// leaveKept makes the view use builds of its own in place of the session's. An
// update can leave lists and pagers stale, which matters when all pages are
// judged, and a build in which all is rendered is slow to update.
func (v *view) leaveKept() {
	if live := v.builds[build.Live]; live == v.session.kept[build.Live] {
		renderOnePage(live) // It may be new, and the next edit should find it ready.
	}
	v.isApart = true
	maps.DeleteFunc(v.builds, func(kind build.Kind, b build.Builder) bool { return b == v.session.kept[kind] })
}

func (v *view) answer(request wire.Request) wire.Response {
	if request.Question == wire.AskRendered {
		return v.rendered(request)
	}
	scope := v.scope(request)
	v.render(scope)
	var response wire.Response
	switch request.Question {
	case wire.AskBuild:
		response = v.buildFindings(scope)
	case wire.AskLinks:
		response = v.linkFindings(scope)
	case wire.AskStable:
		response = v.stableFindings(scope)
	case wire.AskExternal:
		response = v.externalLinks(scope)
	default:
		response.Failure = &wire.Failure{Kind: wire.Lacking,
			Reason: fmt.Sprintf("unknown question %q", request.Question)}
	}
	if refused := v.live().Site().Refused; refused != "" {
		response.Incomplete = append(response.Incomplete, refused)
	}
	return response
}
