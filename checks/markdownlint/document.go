package markdownlint

import (
	"bytes"
	"iter"
	"slices"
	"sort"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// document is a page with its nodes sorted by kind and its lines by what they hold.
type document struct {
	*page.Page
	*page.Document

	// firstLine is the first line of the body.
	firstLine int
	nodes     map[ast.NodeKind][]ast.Node
	runs      []page.Run
	// holds is indexed by line number.
	holds []content
	// opaque is the inner text of shortcodes that may not be Markdown.
	opaque []page.Span
	// comments are those within paragraphs.
	comments []page.Span
	// hash is the source's, once a fix has needed it.
	hash string
	publisher
}

// content says what a line is part of.
type content uint16

const (
	inCode      content = 1 << iota // The text of a code block.
	inFence                         // The line that opens or closes one.
	inShortcode                     // A shortcode's tag, or its code.
	inMath
	inHTML
	inComment
	inHeading
	inTable
	inDefinition
	inList
	inQuote
	startsLaterItem // The first line of a list item that is not its list's first.
)

// kindCode files fenced and indented code together, in the order of the file.
const kindCode ast.NodeKind = -1

func newDocument(p *page.Page, parsed *page.Document, by publisher) *document {
	d := &document{
		Page: p, Document: parsed, publisher: by,
		firstLine: p.LineAt(p.BodyStart()),
		nodes:     map[ast.NodeKind][]ast.Node{},
		runs:      slices.Collect(parsed.Runs()),
		holds:     make([]content, p.LineCount()+2),
	}
	if start := p.BodyStart(); start > p.Line(d.firstLine).Start && len(bytes.TrimSpace(d.rest(start))) == 0 {
		d.firstLine++ // Spaces after the closing delimiter belong to the front matter.
	}
	d.collect(parsed.Root)
	for _, node := range d.nodes[ast.KindRawHTML] {
		if span := page.HTMLSpan(node); bytes.HasPrefix(d.masked(span), []byte("<!--")) {
			d.comments = append(d.comments, span)
		}
	}
	d.classifyShortcodes()
	return d
}

func (d *document) collect(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		kind := node.Kind()
		if kind == ast.KindText {
			continue
		}
		d.nodes[kind] = append(d.nodes[kind], node)
		if kind == ast.KindFencedCodeBlock || kind == ast.KindCodeBlock {
			d.nodes[kindCode] = append(d.nodes[kindCode], node)
		}
		d.classifyBlock(node)
		d.collect(node)
	}
}

func (d *document) classifyBlock(node ast.Node) {
	var what content
	switch node.Kind() {
	case ast.KindFencedCodeBlock:
		d.holds[d.startLine(node)] |= inFence
		if closer, closed := d.ClosingFence(node); closed {
			d.holds[d.LineAt(closer)] |= inFence
		}
		d.classify(d.startLine(node)+1, d.startLine(node)+node.Lines().Len(), inCode)
		return
	case ast.KindListItem:
		if node.PreviousSibling() != nil {
			d.holds[d.startLine(node)] |= startsLaterItem
		}
		return
	case ast.KindCodeBlock:
		what = inCode
	case page.KindMathBlock:
		what = inMath
	case ast.KindHTMLBlock:
		if what = inHTML; isComment(node) {
			what |= inComment
		}
	case ast.KindHeading:
		what = inHeading
	case page.KindTable:
		what = inTable
	case ast.KindLinkReferenceDefinition:
		what = inDefinition
	case page.KindNote:
		if !isFootnote(node) {
			return
		}
		what = inDefinition
	case ast.KindBlockquote:
		what = inQuote
	case ast.KindList:
		what = inList
	default:
		return
	}
	d.classify(d.startLine(node), d.endLine(node), what)
}

func (d *document) classify(first, last int, what content) {
	for line := first; line <= last; line++ {
		d.holds[line] |= what
	}
}

func (d *document) is(line int, what content) bool { return d.holds[line]&what != 0 }

// each yields the nodes of one kind.
func each[T ast.Node](d *document, kind ast.NodeKind) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, node := range d.nodes[kind] {
			if typed, ok := node.(T); ok && !yield(typed) {
				return
			}
		}
	}
}

// lines yields the number and span of each line of the body.
func (d *document) lines() iter.Seq2[int, page.Span] {
	return func(yield func(int, page.Span) bool) {
		for number := d.firstLine; number <= d.LineCount(); number++ {
			if !yield(number, d.Line(number)) {
				return
			}
		}
	}
}

// masked returns the Markdown within a span.
func (d *document) masked(span page.Span) []byte { return d.Masked[span.Start:span.End] }

// rest returns the Markdown from an offset to the end of its line.
func (d *document) rest(offset int) []byte {
	return d.Masked[offset:max(offset, d.Line(d.LineAt(offset)).End)]
}

// lead returns what stands before a block on its first line.
func (d *document) lead(node ast.Node) []byte {
	start := d.Start(node)
	return d.Masked[min(start, d.Line(d.LineAt(start)).Start):start]
}

func (d *document) startLine(node ast.Node) int { return d.LineAt(d.Start(node)) }

// endLine returns the last line of a block.
func (d *document) endLine(node ast.Node) int {
	if closer, closed := d.ClosingFence(node); closed {
		return d.LineAt(closer)
	}
	switch node := node.(type) {
	case *page.Table:
		return d.LineAt(node.Rows[len(node.Rows)-1].Start)
	case *ast.HTMLBlock:
		return d.LineAt(page.HTMLSpan(node).End - 1)
	case *ast.Heading:
		if d.headingStyle(node) == setext {
			return d.startLine(node) + node.Lines().Len()
		}
	}
	if last := node.LastChild(); last != nil && last.Type() == ast.TypeBlock {
		return max(d.startLine(node), d.endLine(last))
	}
	if lines := node.Lines(); lines.Len() > 0 {
		return d.LineAt(lines.At(lines.Len() - 1).Start)
	}
	return d.startLine(node)
}

// separates reports whether a line counts as empty between blocks. Quote marks,
// comments, attributes and the tags of a shortcode pair do not fill it.
func (d *document) separates(line int) bool {
	if line < d.firstLine || line > d.LineCount() || d.is(line, inComment) {
		return true
	}
	text := bytes.Trim(d.masked(d.Line(line)), "> \t\u00a0")
	return len(text) == 0 || bytes.HasPrefix(text, []byte("<!--")) && bytes.HasSuffix(text, []byte("--")) ||
		(bytes.HasPrefix(text, []byte("{.")) || bytes.HasPrefix(text, []byte("{#"))) && text[len(text)-1] == '}'
}

func isComment(node ast.Node) bool {
	block, ok := node.(*ast.HTMLBlock)
	return ok && block.HTMLBlockType == ast.HTMLBlockType2
}

func isFootnote(node ast.Node) bool {
	note, ok := node.(*page.Note)
	return ok && len(note.Label) > 0
}

func hasAncestor(node ast.Node, kind ast.NodeKind) bool {
	for node = node.Parent(); node != nil; node = node.Parent() {
		if node.Kind() == kind {
			return true
		}
	}
	return false
}

// covers reports whether one of the spans, which are sorted and apart, holds an offset.
func covers(spans []page.Span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}

// indent returns the number of spaces and tabs that text starts with.
func indent(text []byte) int { return len(text) - len(bytes.TrimLeft(text, " \t")) }

// trailing returns the number of spaces and tabs that text ends with.
func trailing(text []byte) int { return len(text) - len(bytes.TrimRight(text, " \t")) }

var htmlComment = lazy.Regexp(`(?s)<!--.*?-->`)

func withoutComments(text []byte) []byte {
	if !bytes.Contains(text, []byte("<!--")) {
		return text
	}
	return htmlComment.Get().ReplaceAll(text, nil)
}
