package page

import (
	"bytes"
	"html"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/unicode/norm"

	"github.com/gatepost/gatepost/internal/base/lazy"
)

// Outline is what a link into a page can point at.
type Outline struct {
	Headings []Heading
	// IDs are the ids of HTML elements, and the names of a elements.
	IDs []string
	// Extra are those that only some publishers make anchors of: {#id}, and other elements' names.
	Extra []string
}

// Heading is a heading in Markdown or in HTML.
type Heading struct {
	Level, Line int
	// Text is what a reader sees, with any {#id} that follows it.
	Text string
}

var (
	writtenID  = lazy.Regexp(`\{(?::|/\*)?(?:[^{}\n]*[ \t])?(?:#|id=")([^\s{}"*\\]+)[^{}\n]*\}|<!-- *#(\S+) *-->`)
	htmlMarkup = lazy.Regexp(`<[^<>]*>`)
)

// OutlineOf returns the outline of the page's document.
func (p *Page) OutlineOf(d *Document) Outline {
	var outline Outline
	_ = ast.Walk(d.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			outline.Headings = append(outline.Headings, Heading{node.Level, p.LineAt(d.Start(node)), p.PlainText(node)})
		case *ast.RawHTML, *ast.HTMLBlock:
			p.outlineHTML(&outline, d.Masked, HTMLSpan(node))
		}
		return ast.WalkContinue, nil
	})
	for line := range bytes.Lines(p.Source[p.BodyStart():]) {
		if bytes.IndexByte(line, '{') >= 0 || bytes.Contains(line, []byte("<!--")) {
			for _, match := range writtenID.Get().FindAllSubmatch(line, -1) {
				outline.Extra = append(outline.Extra, string(match[1])+string(match[2]))
			}
		}
	}
	return outline
}

func (p *Page) outlineHTML(outline *Outline, masked []byte, within Span) {
	const maxHeadingBytes = 2000
	for tag := range Tags(masked, within) {
		for _, attribute := range tag.Attributes {
			if attribute.Name == "id" || attribute.Name == "name" && tag.Name == "a" {
				outline.IDs = append(outline.IDs, html.UnescapeString(p.Text(attribute.Value)))
			} else if attribute.Name == "name" {
				outline.Extra = append(outline.Extra, html.UnescapeString(p.Text(attribute.Value)))
			}
		}
		if len(tag.Name) == 2 && tag.Name[0] == 'h' && '1' <= tag.Name[1] && tag.Name[1] <= '6' {
			rest := p.Text(Span{tag.Span.End, min(len(p.Source), tag.Span.End+maxHeadingBytes)})
			inner, _, _ := strings.Cut(rest, "</"+tag.Name)
			text := html.UnescapeString(htmlMarkup.Get().ReplaceAllString(inner, ""))
			outline.Headings = append(outline.Headings, Heading{int(tag.Name[1] - '0'), p.LineAt(tag.Span.Start), text})
		}
	}
}

// PlainText returns the text within a node without its markup and its images.
func (p *Page) PlainText(parent ast.Node) string {
	var plain strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch first := node.(type) {
		case *ast.Text:
			last := lastAdjacent(first)
			node = last
			text := p.Source[first.Segment.Start:max(first.Segment.Start, last.Segment.Stop)]
			if parent.Kind() != ast.KindCodeSpan {
				text = unescape(text)
			}
			if plain.Write(text); last.SoftLineBreak() {
				plain.WriteByte('\n')
			}
		case *ast.AutoLink:
			plain.Write(first.Label(p.Source))
		case *mathSpan:
			plain.WriteString(p.Text(first.span))
		case *ast.Image:
		default:
			plain.WriteString(p.PlainText(node))
		}
	}
	return plain.String()
}

func unescape(text []byte) []byte {
	if !bytes.ContainsAny(text, `\&`) {
		return text
	}
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text)))
}

// GitHubSlug returns the anchor that GitHub makes of a heading's text.
func GitHubSlug(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', unicode.IsLetter(r), unicode.IsNumber(r), unicode.IsMark(r), unicode.Is(unicode.Pc, r):
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Anchors returns the anchor of each heading. One that repeats gets a number,
// after the separator.
func (o Outline) Anchors(slug func(text string) string, separator string) []string {
	anchors := make([]string, len(o.Headings))
	repeats := make(map[string]int, len(o.Headings))
	for i, heading := range o.Headings {
		base := slug(heading.Text)
		anchors[i] = base
		for repeats[anchors[i]] > 0 {
			anchors[i] = base + separator + strconv.Itoa(repeats[base])
			repeats[base]++
		}
		repeats[anchors[i]]++
	}
	return anchors
}

// LettersOf keeps what the anchors of all generators have in common.
func LettersOf(anchor string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(anchor))
}
