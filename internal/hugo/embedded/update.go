package embedded

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
	"github.com/gohugoio/hugo/hugolib"
	"github.com/spf13/afero"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/sourcefs"
)

// maxEvents is the number of changed files past which reading the site anew
// is the quicker way.
const maxEvents = 8

// noteFiles records files that matter although Hugo does not read them itself.
func (b *Builder) noteFiles(names ...string) {
	for _, name := range names {
		if file, err := b.source.Open(b.spec.Abs(name)); err == nil {
			_ = file.Close()
		}
	}
}

// Update implements [build.Builder]. Hugo's incremental rebuild can leave a
// list stale, and does not bring back the files of a bundle that it left out.
// So Update accepts only edited and new pages that take no address away and
// publish no bundle, and only narrow answers rely on it.
func (b *Builder) Update(spec build.Spec) (updated, usable bool) {
	if !b.spec.Watch || b.spec.StandIns != spec.StandIns || !slices.Equal(b.spec.LeftOut, spec.LeftOut) ||
		b.fails() {
		return false, true
	}
	files := replaced(spec)
	for name, content := range b.adapters {
		if files[spec.Abs(name)] = []byte{}; !bytes.Equal(content, spec.Read(name)) {
			return false, true
		}
	}
	changes, accept := b.source.Changes(files)
	changes = slices.DeleteFunc(changes, b.ignores)
	if len(changes) > maxEvents {
		return false, true
	}
	var events []fsnotify.Event
	for _, change := range changes {
		name := spec.Rel(change.Name)
		if change.Kind == checks.Deleted || !page.IsContent(name) || !b.site.IsContent(name) || b.shapesOthers(change) {
			return false, true
		}
		event := fsnotify.Event{Name: change.Name, Op: fsnotify.Write}
		if change.Kind == checks.Added {
			event.Op = fsnotify.Create
		}
		events = append(events, event)
	}
	accept()
	b.spec = spec
	if len(events) == 0 {
		return true, true
	}
	updated = !b.isSlowToUpdate() && b.rebuild(events)
	return updated, updated
}

// isSlowToUpdate reports whether reading the site anew is the quicker way. Hugo
// compares a change with what each rendered page has used, and a list has used many.
func (b *Builder) isSlowToUpdate() bool {
	const fewPages = 500
	return b.complete && len(b.site.Pages) > fewPages
}

// fails reports whether the build has an error that an edit may mend. With
// stand-ins, the settings of another version are none.
func (b *Builder) fails() bool {
	site := *b.site
	if b.spec.StandIns {
		site.Problems = slices.DeleteFunc(slices.Clone(site.Problems), build.Problem.IsRemovedSetting)
	}
	return site.Fails(b.spec)
}

// rebuild reads changed pages, and reports whether the result can be trusted.
func (b *Builder) rebuild(events []fsnotify.Event) bool {
	before, omitted := b.site.Pages, b.site.Omitted
	for _, event := range events {
		b.site.Updated = append(b.site.Updated, b.spec.Rel(event.Name))
	}
	b.site.Problems = slices.DeleteFunc(b.site.Problems, func(warning build.Problem) bool {
		return slices.ContainsFunc(events, func(e fsnotify.Event) bool {
			return strings.Contains(warning.Text, e.Name)
		})
	})
	warned := slices.ContainsFunc(b.site.Problems, build.Problem.IsBrokenRef)
	for len(events) > 0 && !b.site.Stopped {
		var batch []fsnotify.Event
		batch, events = onePerFolder(events)
		b.guard(func() error {
			if slices.ContainsFunc(batch, b.mayChangePages) {
				return b.assemble(batch...)
			}
			clear(b.rendered)
			b.complete, b.selector.walks = false, nil
			return runHugo(b.hugo, hugolib.BuildCfg{}, batch...)
		})
	}
	if warned && len(b.site.Pages) != len(before) {
		return false // A new page may mend a ref that Hugo warned of.
	}
	isPublishedBundle := func(name string) bool { return build.IsIndex(name) && b.site.PagesOf(name) != nil }
	return !b.fails() && !b.site.Lost(before) && !slices.ContainsFunc(omitted, isPublishedBundle)
}

// mayChangePages reports whether the pages must be listed anew after an event.
// They need not be if only the body of a plain page has changed.
func (b *Builder) mayChangePages(event fsnotify.Event) bool {
	name, keys := b.spec.Rel(event.Name), b.site.DateKeys
	before, _ := b.fronts.Load(event.Name)
	return before != frontSum(b.spec.Read(name)) || b.site.PagesOf(name) == nil || build.IsIndex(name) ||
		slices.Contains(slices.Concat(keys.Date, keys.Lastmod, keys.PublishDate, keys.ExpiryDate), ":filemodtime")
}

// onePerFolder splits off the first event in each folder. Hugo visits a folder
// once in a rebuild, and so misses a second change in it.
func onePerFolder(events []fsnotify.Event) (batch, rest []fsnotify.Event) {
	seen := map[string]bool{}
	for _, event := range events {
		if dir := filepath.Dir(event.Name); seen[dir] {
			rest = append(rest, event)
		} else {
			seen[dir], batch = true, append(batch, event)
		}
	}
	return batch, rest
}

// ignores reports whether a change is nothing to Hugo, such as an editor's
// backup or a new file beside the configuration.
func (b *Builder) ignores(change sourcefs.Change) bool {
	name := b.spec.Rel(change.Name)
	if b.site.IsContent(name) {
		return b.hugo.SourceSpec.IgnoreFile(change.Name)
	}
	inSite, _ := filepath.Rel(b.spec.SiteDir(), change.Name) // Failure gives "".
	first, _, nested := strings.Cut(filepath.ToSlash(inSite), "/")
	return change.Unasked && first != "" && first != ".." && (!nested || first[0] == '.')
}

// shapesOthers reports whether a changed content file decides what other
// files are: a branch has a cascade, a new leaf turns its neighbours into
// resources, and a resource is part of its bundle.
func (b *Builder) shapesOthers(change sourcefs.Change) bool {
	name := b.spec.Rel(change.Name)
	if pages := b.site.PagesOf(name); pages != nil {
		return len(pages[0].Outputs) == 0 || pages[0].Kind != "page"
	}
	if build.IsIndex(name) {
		siblings, _ := afero.ReadDir(b.source, filepath.Dir(change.Name)) // The folder may be new.
		return strings.HasPrefix(filepath.Base(name), "_") || change.Kind == checks.Added && len(siblings) > 1
	}
	holders := b.site.Bundle(name)
	return holders != nil && holders[0].Kind == "page"
}
