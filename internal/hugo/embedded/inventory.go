package embedded

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gohugoio/hugo/hugolib/segments"
	"github.com/gohugoio/hugo/hugolib/sitesmatrix"
	"github.com/gohugoio/hugo/resources/kinds"
	hugopage "github.com/gohugoio/hugo/resources/page"
	"github.com/gohugoio/hugo/resources/page/pagemeta"
	"github.com/gohugoio/hugo/tpl/tplimpl"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/sourcefs"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// inventory learns a site's pages and what they will publish, without rendering
// them. It listens to Hugo's questions about render segments, because no
// page collection has the pages that are never listed.
type inventory struct {
	*Builder
	sites map[sitesmatrix.Vector]hugopage.Site
	items map[pageKey]*item
	order []*item
}

type pageKey struct {
	site sitesmatrix.Vector
	path string
}

// item is one page as Hugo and as gatepost see it.
type item struct {
	key  pageKey
	hugo hugopage.Page
	*build.Page
}

// pageInternals are the methods of Hugo's pages that templates do not need.
type pageInternals interface {
	SiteVector() sitesmatrix.Vector
	GetInternalTemplateBasePathAndDescriptor() (string, tplimpl.TemplateDescriptor)
}

func internals(p hugopage.Page) pageInternals {
	return p.(pageInternals) //nolint:forcetypeassert // True of every page in a site's tree.
}

func newInventory(b *Builder) *inventory {
	b.queries = map[*build.Output]segments.SegmentQuery{}
	b.rendered, b.complete, b.bundles = map[*build.Output]bool{}, false, nil
	return &inventory{Builder: b, items: map[pageKey]*item{}}
}

// note is called for each page while it is set to each output format.
func (s *inventory) note(query segments.SegmentQuery) (render bool) {
	it := s.item(pageKey{query.Site, query.Path})
	if it == nil || it.State != wire.Published {
		return false
	}
	format := it.hugo.OutputFormats().Get(query.Output)
	if format.IsZero() {
		return false
	}
	add := func(out *build.Output) {
		out.Page, out.Format = it.Page, query.Output
		it.Outputs = append(it.Outputs, out)
		s.queries[out] = query
	}
	dir, descriptor := internals(it.hugo).GetInternalTemplateBasePathAndDescriptor()
	layout := s.hugo.GetTemplateStore().LookupPagesLayout(tplimpl.TemplateQuery{
		Path: dir, Category: tplimpl.CategoryLayout, Sites: query.Site, Desc: descriptor,
	})
	if layout != nil && (layout.Fi == nil || layout.Fi.Size() > 0) {
		index := s.site.Index
		out := &build.Output{Address: index.Resolve(index.At("/"), format.Permalink()).Address()}
		if layout.Fi != nil {
			out.Layout = s.spec.Rel(layout.Fi.Meta().Filename)
		}
		add(out)
	}
	if format.Format.IsHTML && format.Format.Permalinkable && !s.hugo.Configs.Base.DisableAliases {
		for _, alias := range it.hugo.Aliases() {
			if !output.IsHTML(alias) {
				alias += "/index.html"
			}
			add(&build.Output{Address: path.Join("/", alias), Alias: true})
		}
	}
	return false
}

func (s *inventory) item(key pageKey) *item {
	if it, known := s.items[key]; known {
		return it
	}
	if s.sites == nil {
		s.sites = map[sitesmatrix.Vector]hugopage.Site{}
		for _, site := range s.hugo.Sites[0].Hugo().Sites() {
			s.sites[internals(site.Home()).SiteVector()] = site
		}
	}
	// With a file name, Hugo takes no dot in the path for an extension.
	found, err := s.sites[key.site].GetPage(path.Join(key.path, "_index.md"))
	if err != nil || found == hugopage.NilPage {
		s.items[key] = nil
		return nil
	}
	it := &item{key, found, s.describePage(found)}
	it.ID = fmt.Sprint(key.site, key.path)
	s.items[key] = it
	s.order = append(s.order, it)
	return it
}

func (s *inventory) describePage(p hugopage.Page) *build.Page {
	described := &build.Page{Language: p.Language().Lang, Params: p.Params(), Page: wire.Page{
		Kind: p.Kind(), URL: p.RelPermalink(), Draft: p.Draft(),
		Date: p.Date(), PublishDate: p.PublishDate(), Lastmod: p.Lastmod(), ExpiryDate: p.ExpiryDate(),
		TimeZone: s.hugo.Configs.LanguageConfigMap[p.Language().Lang].TimeZone,
	}}
	if file := p.File(); file != nil {
		described.File = s.spec.Rel(file.Filename())
	}
	described.State = s.site.StateAt(&described.Page, s.spec.Now)
	if described.State == wire.Published && (described.URL == "" || isLinkOnly(p)) {
		described.State = wire.Unrendered
	}
	return described
}

func isLinkOnly(p hugopage.Page) bool {
	for _, key := range []string{"build", "_build"} {
		if options, set := p.Params()[key]; set {
			decoded, err := pagemeta.DecodeBuildConfig(options)
			return err == nil && decoded.Render != pagemeta.Always
		}
	}
	return false
}

// finish relates the pages to each other and gives them to the site.
func (s *inventory) finish() {
	var pages []*build.Page
	for _, it := range s.order {
		if it.State != wire.Published && it.State != wire.Unrendered {
			continue // Hugo keeps the section of a draft for its structure only.
		}
		pages = append(pages, it.Page)
		s.relate(it)
		if it.File != "" && build.IsIndex(it.File) {
			s.bundles = append(s.bundles, bundle{it.hugo, it.Page})
		}
		for _, out := range it.Outputs {
			s.site.Index.Expect(out.Address)
		}
	}
	s.site.SetPages(pages)
	if s.findOmitted(); len(s.site.Omitted) > 0 {
		s.site.SetPages(append(pages, s.bundledPages()...))
		s.findOmitted()
	}
}

func (s *inventory) relate(it *item) {
	for dir := it.key.path; dir != "/" && dir != ""; {
		dir = path.Dir(dir)
		if section := s.items[pageKey{it.key.site, dir}]; section != nil {
			it.Lists = append(it.Lists, section.Page)
			section.Entries++
		}
	}
	if it.Kind == kinds.KindTerm {
		for _, member := range it.hugo.Pages() {
			if listed := s.items[pageKey{it.key.site, member.Path()}]; listed != nil {
				listed.Lists = append(listed.Lists, it.Page)
				it.Entries++
			}
		}
	}
}

func (s *inventory) findOmitted() {
	s.site.Omitted = nil
	for _, name := range s.source.Used(sourcefs.Read) {
		name = s.spec.Rel(name)
		if s.site.PagesOf(name) == nil && page.IsContent(name) && s.site.IsContent(name) &&
			s.isMounted(s.spec.Abs(name)) {
			s.site.Omitted = append(s.site.Omitted, name)
		}
	}
	slices.Sort(s.site.Omitted)
}

// bundledPages returns the omitted files that are resources of a leaf bundle.
func (s *inventory) bundledPages() []*build.Page {
	holders := map[string]bool{}
	for _, name := range s.site.Omitted {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			holders[dir] = true
		}
	}
	var pages []*build.Page
	for _, leaf := range s.bundles {
		if !holders[path.Dir(leaf.File)] || strings.HasPrefix(path.Base(leaf.File), "_") {
			continue
		}
		for _, resource := range leaf.hugo.Resources().ByType("page") {
			if bundled, ok := resource.(hugopage.Page); ok {
				described := s.describePage(bundled)
				described.State = wire.Resource
				pages = append(pages, described)
			}
		}
	}
	return pages
}
