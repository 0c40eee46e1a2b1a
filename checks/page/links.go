package page

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// Link is a URL as the author wrote it.
type Link struct {
	Kind LinkKind
	// URL has its escapes and entities resolved, but is not percent-decoded.
	// It may hold shortcode calls, as in {{< ref "a" >}}#part.
	URL string
	// Pos is where the URL starts, and End the offset at which it ends.
	Pos Pos
	End int
	// Unused marks a Definition that renders nothing: no link refers to it, or
	// an earlier one has its label.
	Unused bool
}

// LinkKind says how a [Link] is written.
type LinkKind string

// The ways to write a URL.
const (
	Inline     LinkKind = "link"       // [text](url)
	Image      LinkKind = "image"      // ![text](url)
	Definition LinkKind = "definition" // [label]: url, which stands for all links that use it
	Autolink   LinkKind = "autolink"   // <https://url>, or a bare URL
	HTML       LinkKind = "html"       // an attribute such as href, src or srcset
)

// Links returns the URLs in the body in the order of the file, leaving out code,
// comments and escaped text. Arguments of shortcodes are in [Page.Shortcodes].
// A file that is not Markdown is read as HTML. Text past a limit has no links.
func (p *Page) Links() []Link { return p.links() }

func (p *Page) readLinks() []Link {
	if !IsMarkdown(p.Name) {
		masked := p.mask()
		return p.htmlLinks(masked, Span{0, len(masked)})
	}
	document, err := p.Markdown()
	if err != nil {
		return nil
	}
	return p.LinksOf(document)
}

// LinksOf is like [Page.Links], given the page's document.
func (p *Page) LinksOf(document *Document) []Link {
	finder := linkFinder{page: p, document: document, used: map[string]bool{}}
	_ = ast.Walk(document.Root, finder.visit)
	for _, definition := range finder.definitions {
		label := util.ToLinkReference(definition.Label)
		finder.add(Definition, definition.Destination, definition.Pos())
		finder.links[len(finder.links)-1].Unused = !finder.used[label]
		delete(finder.used, label)
	}
	for _, span := range document.BareURLs() {
		finder.links = append(finder.links, p.newLink(Autolink, span, p.Text(span)))
	}
	slices.SortStableFunc(finder.links, func(a, b Link) int { return cmp.Compare(a.Pos.Offset, b.Pos.Offset) })
	return finder.links
}

func (p *Page) newLink(kind LinkKind, span Span, url string) Link {
	return Link{Kind: kind, URL: url, Pos: p.Pos(span.Start), End: span.End}
}

type linkFinder struct {
	page        *Page
	document    *Document
	links       []Link
	definitions []*ast.LinkReferenceDefinition
	used        map[string]bool
}

func (f *linkFinder) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch node := node.(type) {
	case *ast.Link:
		f.use(Inline, node.Destination, node.Reference, node.Pos())
	case *ast.Image:
		f.use(Image, node.Destination, node.Reference, node.Pos())
	case *ast.LinkReferenceDefinition:
		f.definitions = append(f.definitions, node)
	case *ast.AutoLink:
		if node.AutoLinkType == ast.AutoLinkURL {
			f.add(Autolink, node.Label(f.document.Masked), node.Pos())
		}
	case *ast.RawHTML, *ast.HTMLBlock:
		f.links = append(f.links, f.page.htmlLinks(f.document.Masked, HTMLSpan(node))...)
	}
	return ast.WalkContinue, nil
}

func (f *linkFinder) use(kind LinkKind, destination []byte, reference *ast.ReferenceLink, from int) {
	if reference != nil {
		f.used[util.ToLinkReference(reference.Value)] = true
		return
	}
	f.add(kind, destination, from)
}

func (f *linkFinder) add(kind LinkKind, destination []byte, from int) {
	span := f.document.Locate(destination, from)
	f.links = append(f.links, f.page.newLink(kind, span, string(unescape(f.page.Source[span.Start:span.End]))))
}

func (p *Page) htmlLinks(masked []byte, within Span) []Link {
	var links []Link
	add := func(span Span) {
		links = append(links, p.newLink(HTML, span, strings.TrimSpace(html.UnescapeString(p.Text(span)))))
	}
	for tag := range Tags(masked, within) {
		for _, attribute := range tag.Attributes {
			switch attribute.Name {
			case "href", "src", "poster", "data", "xlink:href":
				add(attribute.Value)
			case "srcset":
				start := attribute.Value.Start
				for candidate := range bytes.SplitSeq(masked[start:attribute.Value.End], []byte(",")) {
					if words := bytes.Fields(candidate); len(words) > 0 {
						at := start + bytes.Index(candidate, words[0])
						add(Span{at, at + len(words[0])})
					}
					start += len(candidate) + 1
				}
			}
		}
	}
	return links
}
