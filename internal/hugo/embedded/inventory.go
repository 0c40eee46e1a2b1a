package embedded

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gohugoio/hugo/common/paths"
	"github.com/gohugoio/hugo/hugolib/segments"
	"github.com/gohugoio/hugo/hugolib/sitesmatrix"
	hugooutput "github.com/gohugoio/hugo/output"
	"github.com/gohugoio/hugo/resources/kinds"
	hugopage "github.com/gohugoio/hugo/resources/page"
	"github.com/gohugoio/hugo/resources/page/pagemeta"
	"github.com/gohugoio/hugo/tpl/tplimpl"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/parallel"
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
	// languages holds Hugo's sites in its order, and formats the names of the formats that each renders.
	languages []sitesmatrix.Vector
	formats   map[sitesmatrix.Vector][]string
	items     map[pageKey]*item
	order     []*item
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

// exists is false for the section of a draft, which Hugo keeps for its structure only.
func (it *item) exists() bool { return it.State == wire.Published || it.State == wire.Unrendered }

// pageInternals are the methods of Hugo's pages that templates do not need.
type pageInternals interface {
	SiteVector() sitesmatrix.Vector
	GetInternalTemplateBasePathAndDescriptor() (string, tplimpl.TemplateDescriptor)
}

func internals(p hugopage.Page) pageInternals {
	return p.(pageInternals) //nolint:forcetypeassert // True of every page in a site's tree.
}

func newInventory(b *Builder) *inventory {
	b.queries = make(map[*build.Output]segments.SegmentQuery, len(b.queries))
	b.rendered, b.complete, b.bundles = map[*build.Output]bool{}, false, nil
	return &inventory{
		Builder: b, formats: map[sitesmatrix.Vector][]string{}, items: make(map[pageKey]*item, len(b.site.Pages)),
	}
}

func (s *inventory) noteFormat(query segments.SegmentQuery) (walk bool) {
	if s.formats[query.Site] == nil {
		s.languages = append(s.languages, query.Site)
	}
	s.formats[query.Site] = append(s.formats[query.Site], query.Output)
	return false
}

// visitPages has Hugo walk over each language's pages, but only in the formats that
// it takes to learn their aliases. A page that is set to a format before its content is
// rendered no longer shares that content with the format, so a feed would render it anew.
func (s *inventory) visitPages() error {
	for _, language := range s.languages {
		left := s.walksForAliases()
		*s.selector = selector{renders: s.note, walks: func(query segments.SegmentQuery) bool {
			if query.Site == language {
				left--
			}
			return query.Site == language && left >= 0
		}}
		if err := walkPages(s.hugo); err != nil {
			return err
		}
	}
	return nil
}

func (s *inventory) walksForAliases() int {
	walks := 1
	for i, name := range s.formats[s.languages[0]] {
		if format, _ := s.hugo.Configs.Base.OutputFormats.Config.GetByName(name); hasAliases(format) {
			walks = i + 1
		}
	}
	return walks
}

func hasAliases(format hugooutput.Format) bool { return format.IsHTML && format.Permalinkable }

// note is called for each page in each walk.
func (s *inventory) note(query segments.SegmentQuery) (render bool) {
	if slices.Contains([]string{kinds.KindSitemap, kinds.KindSitemapIndex, kinds.KindRobotsTXT}, query.Kind) {
		s.expectForCrawlers(query)
		return false
	}
	key := pageKey{query.Site, query.Path}
	_, visited := s.items[key]
	it := s.item(key)
	if it == nil || it.State != wire.Published {
		return false
	}
	if names := s.formats[query.Site]; !visited {
		if !slices.Contains(names, query.Output) {
			names = append(slices.Clip(names), query.Output) // The 404 page has a format of its own.
		}
		for _, name := range names {
			s.addOutput(it, segments.SegmentQuery{Path: query.Path, Kind: query.Kind, Site: query.Site, Output: name})
		}
	}
	if hasAliases(it.hugo.OutputFormats().Get(query.Output).Format) && !s.hugo.Configs.Base.DisableAliases {
		for _, alias := range it.hugo.Aliases() {
			if !output.IsHTML(alias) {
				alias += "/index.html"
			}
			s.add(it, query, &build.Output{Address: path.Join("/", alias), Alias: true})
		}
	}
	return false
}

// addOutput adds the file that a page publishes in a format, if it has the format and a layout for it.
func (s *inventory) addOutput(it *item, query segments.SegmentQuery) {
	format := it.hugo.OutputFormats().Get(query.Output)
	if format.IsZero() {
		return
	}
	dir, descriptor := internals(it.hugo).GetInternalTemplateBasePathAndDescriptor()
	descriptor.OutputFormat, descriptor.MediaType = format.Format.Name, format.Format.MediaType.Type
	descriptor.IsPlainText = format.Format.IsPlainText
	layout := s.hugo.GetTemplateStore().LookupPagesLayout(tplimpl.TemplateQuery{
		Path: dir, Category: tplimpl.CategoryLayout, Sites: query.Site, Desc: descriptor,
	})
	if layout == nil || layout.Fi != nil && layout.Fi.Size() == 0 {
		return
	}
	out := &build.Output{Address: s.addressOf(format.Permalink())}
	if layout.Fi != nil {
		out.Layout = s.spec.Rel(layout.Fi.Meta().Filename)
	}
	s.add(it, query, out)
}

// expectForCrawlers notes a sitemap or robots.txt. Hugo has a template for each, and they are no pages to a reader.
func (s *inventory) expectForCrawlers(query segments.SegmentQuery) {
	if found := s.find(pageKey{query.Site, strings.TrimSuffix(query.Path, path.Ext(query.Path))}); found != nil {
		s.site.Index.Expect(s.addressOf(found.Permalink()))
	}
}

func (s *inventory) addressOf(permalink string) string {
	return s.site.Index.Resolve(s.site.Index.At("/"), permalink).Address()
}

func (s *inventory) add(it *item, query segments.SegmentQuery, out *build.Output) {
	out.Page, out.Format = it.Page, query.Output
	it.Outputs = append(it.Outputs, out)
	s.queries[out] = query
}

func (s *inventory) item(key pageKey) *item {
	if it, known := s.items[key]; known {
		return it
	}
	found := s.find(key)
	if found == nil {
		s.items[key] = nil
		return nil
	}
	it := &item{key, found, s.describePage(found)}
	it.ID = fmt.Sprint(key.site, key.path)
	s.items[key] = it
	s.order = append(s.order, it)
	return it
}

// find returns Hugo's page, or nil.
func (s *inventory) find(key pageKey) hugopage.Page {
	if s.sites == nil {
		s.sites = map[sitesmatrix.Vector]hugopage.Site{}
		for _, site := range s.hugo.Sites[0].Hugo().Sites() {
			s.sites[internals(site.Home()).SiteVector()] = site
		}
	}
	// With a file name, Hugo takes no dot in the path for an extension.
	found, err := s.sites[key.site].GetPage(path.Join(key.path, "_index.md"))
	if err != nil || found == hugopage.NilPage {
		return nil
	}
	return found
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
	s.order = slices.DeleteFunc(s.order, func(it *item) bool { return !it.exists() })
	parallel.For(len(s.order), func(i int) { s.order[i].Lists = s.listsOf(s.order[i]) })
	var pages []*build.Page
	for _, it := range s.order {
		pages = append(pages, it.Page)
		for _, list := range it.Lists {
			list.Entries++
		}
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

func (s *inventory) listsOf(it *item) (lists []*build.Page) {
	for dir := it.key.path; dir != "/" && dir != ""; {
		dir = path.Dir(dir)
		if section := s.items[pageKey{it.key.site, dir}]; section != nil {
			lists = append(lists, section.Page)
		}
	}
	// To ask each term for its pages would sort them.
	for _, plural := range s.hugo.Configs.LanguageConfigMap[it.Language].Taxonomies {
		for _, term := range it.hugo.GetTerms(strings.ToLower(paths.Sanitize(plural))) {
			if list := s.items[pageKey{it.key.site, term.Path()}]; list != nil && list.exists() {
				lists = append(lists, list.Page)
			}
		}
	}
	return lists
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
