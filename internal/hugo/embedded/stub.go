package embedded

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/gohugoio/hugo/parser/pageparser"
	"github.com/spf13/afero"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/sourcefs"
)

// maxAttempts bounds how often a site is read to get past broken pages.
const maxAttempts = 12

// stubBrokenPages empties the pages at which Hugo gave up, and returns their
// faults. Hugo names only the first, and tells nothing about the site until
// it can read every page.
func (b *Builder) stubBrokenPages(earlier []build.Problem) []build.Problem {
	if !b.site.Stopped || b.hugo == nil {
		return nil
	}
	if faults := b.stubAdapter(); faults != nil {
		return faults
	}
	if !slices.ContainsFunc(earlier, func(p build.Problem) bool { return p.Stubbed }) {
		if faults := b.stubUnreadablePages(); faults != nil {
			return faults
		}
	}
	last := b.site.Problems[len(b.site.Problems)-1]
	places := last.Places(b.spec)
	_, wanting := last.Need(b.spec)
	if wanting || len(places) == 0 || !page.IsContent(places[0].File) || !b.site.IsContent(places[0].File) {
		return nil
	}
	name := b.spec.Abs(places[0].File)
	source, _ := afero.ReadFile(b.source, name) // Hugo has just read it.
	stub := []byte{}
	if bodyStart := page.New(places[0].File, source).BodyStart(); len(bytes.TrimSpace(source[bodyStart:])) > 0 {
		stub = source[:bodyStart:bodyStart] // Keep the dates if only the body is at fault.
	}
	b.source.Replace(map[string][]byte{name: stub})
	b.emptied[places[0].File] = len(stub) == 0
	last.Stubbed = true
	return []build.Problem{last}
}

// stubAdapter empties a content adapter that failed for want of something,
// usually the network, so that the rest of the site can still be checked.
func (b *Builder) stubAdapter() []build.Problem {
	problems := b.site.Problems
	places := problems[len(problems)-1].Places(b.spec)
	wanting := slices.IndexFunc(problems, func(p build.Problem) bool {
		_, found := p.Need(b.spec)
		return found
	})
	if wanting < 0 || len(places) == 0 || path.Ext(places[0].File) != ".gotmpl" {
		return nil
	}
	name := places[0].File
	b.adapters[name] = b.spec.Read(name)
	b.source.Replace(map[string][]byte{b.spec.Abs(name): {}})
	return problems[wanting : wanting+1]
}

// stubUnreadablePages finds all pages that do not parse in one go.
func (b *Builder) stubUnreadablePages() []build.Problem {
	var faults []build.Problem
	stubs := map[string][]byte{}
	for _, dir := range b.site.ContentDirs {
		for _, file := range b.spec.PagesIn(dir) {
			name := b.spec.Abs(file)
			if !b.isMounted(name) {
				continue
			}
			source, err := afero.ReadFile(b.source, name)
			fault := unreadable(name, source)
			if errors.Is(err, sourcefs.ErrIrregular) {
				fault = &page.Fault{Pos: page.Pos{Line: 1, Column: 1},
					Message: "it is not a regular file, so Hugo would wait on it"}
			}
			if fault != nil {
				place := fmt.Sprintf("%s:%d:%d", name, fault.Pos.Line, fault.Pos.Column)
				faults = append(faults,
					build.Problem{Text: fmt.Sprintf(`"%s": %s`, place, fault.Message), Stubbed: true})
				stubs[name], b.emptied[b.spec.Rel(name)] = []byte{}, true
			}
		}
	}
	b.source.Replace(stubs)
	return faults
}

// unreadable returns why Hugo cannot read a page, or nil.
func unreadable(name string, source []byte) *page.Fault {
	if fault := pastLimit(name, source); fault != nil {
		return fault
	}
	if _, err := pageparser.ParseFrontMatterAndContent(bytes.NewReader(source)); err == nil {
		return nil
	}
	return page.New(name, source).Front().Fault
}

// isMounted reports whether Hugo reads a file that lies in a content folder.
func (b *Builder) isMounted(name string) bool {
	_, mounted := b.hugo.Content.MakePathRelative(name, true)
	return mounted && !b.hugo.SourceSpec.IgnoreFile(name)
}
