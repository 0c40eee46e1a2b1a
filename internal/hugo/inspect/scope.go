package inspect

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// scope says what must be rendered to answer a request, and what of it may be reported.
type scope struct {
	wire.Request
	// files are those asked about and those changed.
	files map[string]bool
	// listed are the files whose front matter may have changed, which matters
	// to the lists that they are in.
	listed map[string]bool
	// renderAll says that the files' own pages are not enough, and judgeAll that
	// the links on every page are judged.
	renderAll, judgeAll bool
	// everywhere says that faults in any file are to be reported, and lostIDs
	// that at least the links to these anchors are.
	everywhere bool
	lostIDs    map[string]bool
	// suspectsOnly says that only the pages which show the request's suspects are rendered.
	suspectsOnly bool
}

// isNarrow reports whether an edit is checked that leaves all other pages'
// addresses, and all templates, as they were.
func (s *scope) isNarrow() bool { return s.AfterEdit && s.Change != nil && !s.everywhere }

// isExact reports whether links are judged on a new build in which all is
// rendered. Otherwise a page counts as published if Hugo has a layout for it.
func (s *scope) isExact() bool { return !s.suspectsOnly && (!s.AfterEdit || s.everywhere) }

func (s *scope) isChanged(name string) bool {
	return slices.ContainsFunc(s.Change, func(changed wire.Changed) bool { return changed.Path == name })
}

func (v *view) scope(request wire.Request) *scope {
	s := &scope{Request: request, files: map[string]bool{}, listed: map[string]bool{}, lostIDs: map[string]bool{}}
	for _, name := range request.Files {
		s.files[name] = true
	}
	switch live := v.live().Site(); {
	case request.AfterEdit && (live.Stopped || live.HasStubs() || request.Question == wire.AskExternal):
	case request.AfterEdit:
		if v.addEdit(s); s.renderAll {
			v.leaveKept()
		}
	case request.Change != nil || request.Overlay != nil:
		s.renderAll, s.judgeAll, s.everywhere = true, true, true
	default:
		// Pages that have no file in the project belong to no rule. They are judged when the
		// request is about most of the site.
		s.renderAll, s.judgeAll = true, 2*len(request.Files) >= live.CountFiles()
		for _, p := range live.Pages {
			if s.judgeAll && (path.Ext(p.File) == ".gotmpl" || v.isMountedPage(p.File)) {
				s.files[p.File] = true
			}
		}
	}
	return s
}

// isMountedPage reports whether a page is the site's own, but lies outside the project.
func (v *view) isMountedPage(name string) bool {
	live := v.live().Site()
	return filepath.IsAbs(name) && live.PagesOf(name) != nil && !slices.ContainsFunc(live.ThemeDirs,
		func(dir string) bool { return strings.HasPrefix(name, dir+string(filepath.Separator)) })
}

// addEdit widens a narrow scope by what an edit seems to have affected. Its
// baseline is as wide as the faults that it is asked about call for.
func (v *view) addEdit(s *scope) {
	if s.Overlay != nil {
		s.judgeAll = slices.ContainsFunc(s.Files, func(name string) bool { return !v.hasOwnOutput(name) })
		s.renderAll = s.judgeAll
		if s.Question == wire.AskBuild {
			s.listed = s.files
		}
		return
	}
	v.addChange(s)
	s.judgeAll = s.everywhere || len(s.lostIDs) > 0
	s.renderAll = s.judgeAll
}

// hasOwnOutput reports whether a file is published as a page of its own.
func (v *view) hasOwnOutput(name string) bool {
	pages := v.pagesOf(name)
	return len(pages) > 0 && len(pages[0].Outputs) > 0 && page.IsContent(name)
}

// addChange widens a scope by what a change can have affected.
func (v *view) addChange(s *scope) {
	live := v.live().Site()
	for _, changed := range s.Change {
		name := changed.Path
		switch {
		case changed.Kind == checks.Deleted:
			s.everywhere = true
		case isIn(live.StaticDirs, name) && !live.IsContent(name):
			isRead := output.NeedsContent("/" + path.Base(name))
			s.everywhere = s.everywhere || isRead && (changed.Kind == checks.Modified || !output.IsHTML(name))
		case live.IsContent(name) && !page.IsContent(name):
			bundle := live.Bundle(name)
			s.everywhere = s.everywhere || bundle == nil || !v.hasOwnOutput(bundle[0].File) ||
				path.Ext(name) == ".gotmpl"
			for _, owner := range bundle {
				s.files[owner.File] = true
			}
		default:
			v.addPage(s, changed)
		}
	}
	if !s.everywhere {
		v.addLosses(s)
	}
}

func (v *view) addPage(s *scope, changed wire.Changed) {
	name := changed.Path
	s.files[name] = true
	if !v.hasOwnOutput(name) {
		s.everywhere = true // A template, or content that other pages include.
		return
	}
	if changed.Kind == checks.Modified && bytes.Equal(frontMatter(changed.Before), frontMatter(v.spec.Read(name))) {
		return
	}
	s.listed[name] = true
	s.everywhere = s.everywhere || v.pagesOf(name)[0].Kind != "page" // A branch has a cascade.
}

func frontMatter(source []byte) []byte { return source[:page.New("", source).BodyStart()] }

func isIn(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") })
}

// render renders what a scope needs of the live site and of the preview.
func (v *view) render(s *scope) {
	live := v.live()
	if live.Site().Stopped || live.Site().HasStubs() && s.AfterEdit {
		return
	}
	if s.renderAll {
		live.RenderAll()
	} else {
		live.Render(v.liveOutputs(s))
	}
	if outputs := v.previewOutputs(s); len(outputs) > 0 {
		v.preview().Render(outputs)
	}
}

// maxListEntries is how many entries the lists that are rendered after an edit
// may have together. A list that shows summaries renders each of its entries.
const maxListEntries = 24

// liveOutputs returns the outputs of the scope's published files and of the
// shortest lists that their front matter may have changed.
func (v *view) liveOutputs(s *scope) []*build.Output {
	var pages []*build.Page
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		for _, p := range v.live().Site().PagesOf(name) {
			pages = append(pages, p)
			if s.listed[name] {
				pages = append(pages, shortestLists(p)...)
			}
		}
	}
	return slices.DeleteFunc(build.OutputsOf(pages), (*build.Output).IsPlainFeed)
}

func shortestLists(p *build.Page) (lists []*build.Page) {
	entries := 0
	shorter := func(a, b *build.Page) int { return cmp.Or(a.Entries-b.Entries, strings.Compare(a.ID, b.ID)) }
	for _, list := range slices.SortedFunc(slices.Values(p.Lists), shorter) {
		if entries += list.Entries; entries <= maxListEntries {
			lists = append(lists, list)
		}
	}
	return lists
}

// previewOutputs returns the outputs of the scope's drafts and scheduled pages.
func (v *view) previewOutputs(s *scope) []*build.Output {
	live := v.live().Site()
	if live.Stopped {
		return nil
	}
	var outputs []*build.Output
	for _, name := range live.Omitted {
		if !s.files[name] && !s.everywhere && len(s.lostIDs) == 0 {
			continue
		}
		for _, p := range v.preview().Site().PagesOf(name) {
			if live.StateAt(&p.Page, v.spec.Now) != wire.Expired {
				outputs = append(outputs, build.OutputsOf([]*build.Page{p})...)
			}
		}
	}
	return outputs
}
