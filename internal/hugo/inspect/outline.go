package inspect

import (
	"crypto/sha256"
	"slices"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// outline is what other pages can rely on in one content file.
type outline struct {
	// known is false if the file's pages could not be built.
	known bool
	// places are its addresses, and the lists that it is in.
	places []string
	ids    []string
	state  wire.State
	// from and until bound the time in which it is published.
	from, until time.Time
}

// version is one content of one file.
type version struct {
	name string
	sum  [sha256.Size]byte
}

func versionBefore(changed wire.Changed) version {
	return version{changed.Path, sha256.Sum256(changed.Before)}
}

// addLosses widens a scope if the change took away what other pages may link to.
func (v *view) addLosses(s *scope) {
	if !v.isEmbedded {
		s.everywhere = s.everywhere || slices.ContainsFunc(s.Change, isEditedPage)
		return
	}
	v.recallOutlines(s.Change, false)
	edited := slices.DeleteFunc(slices.Clone(s.Change), func(c wire.Changed) bool { return !isEditedPage(c) })
	v.render(s)
	for _, changed := range edited {
		before, after := v.session.outlines[versionBefore(changed)], v.outline(changed.Path)
		if !before.known || !after.known {
			s.everywhere = s.everywhere || after.known // A page that breaks the build is reason enough to fail.
			continue
		}
		s.everywhere = s.everywhere || len(missing(before.places, after.places)) > 0 || after.isOutLessThan(before)
		for _, id := range missing(before.ids, after.ids) {
			s.lostIDs[id] = true
		}
	}
}

func isEditedPage(changed wire.Changed) bool {
	return changed.Kind == checks.Modified && changed.Before != nil
}

// isOutLessThan reports whether a page is withdrawn, postponed or expires sooner.
func (o outline) isOutLessThan(before outline) bool {
	return o.state != wire.Published && (o.state != before.state || o.from.After(before.from)) ||
		!o.until.IsZero() && !o.until.Equal(before.until)
}

func missing(before, after []string) []string {
	return slices.DeleteFunc(slices.Clone(before), func(item string) bool {
		_, found := slices.BinarySearch(after, item)
		return found
	})
}

// recallOutlines makes the session know the edited pages as they were. With
// fromKept it uses the session's builds, and otherwise leaves them alone.
func (v *view) recallOutlines(change []wire.Changed, fromKept bool) {
	overlay := map[string][]byte{}
	for _, changed := range change {
		if _, known := v.session.outlines[versionBefore(changed)]; isEditedPage(changed) && !known {
			overlay[changed.Path] = changed.Before
		}
	}
	if len(overlay) == 0 {
		return
	}
	past := &view{spec: v.spec, session: v.session, builds: builds{}}
	past.spec.Overlay = overlay
	var opened []build.Builder
	past.open = func(spec build.Spec) build.Builder {
		if fromKept {
			if kept := v.session.update(spec); kept != nil {
				return kept
			}
		}
		opened = append(opened, embedded.Open(spec))
		return opened[len(opened)-1]
	}
	if fromKept {
		if past.builds[build.Live] = v.session.update(past.spec); past.builds[build.Live] == nil {
			return // The change may turn out not to need outlines.
		}
	}
	files := map[string]bool{}
	for name := range overlay {
		files[name] = true
	}
	past.render(&scope{files: files})
	for name, content := range overlay {
		v.session.outlines[version{name, sha256.Sum256(content)}] = past.outline(name)
	}
	for _, builder := range opened {
		builder.Close()
	}
}

// outline describes a file whose pages have been rendered.
func (v *view) outline(name string) outline {
	site := v.live().Site()
	if v.isOmitted(name) && !site.Stopped {
		site = v.preview().Site()
	}
	o := outline{known: !site.Stopped && !site.HasStubs()}
	for _, p := range site.PagesOf(name) {
		o.state, o.from, o.until = v.live().Site().StateAt(&p.Page, v.spec.Now), p.PublishDate, p.ExpiryDate
		for _, list := range p.Lists {
			o.places = append(o.places, list.ID)
		}
		for _, out := range p.Outputs {
			o.places = append(o.places, out.Address)
			if document := site.Index.Document(out.Address); document != nil {
				o.ids = append(o.ids, document.IDs...)
			}
		}
	}
	slices.Sort(o.places)
	slices.Sort(o.ids)
	return o
}
