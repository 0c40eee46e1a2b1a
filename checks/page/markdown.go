package page

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Document is a page's body as Markdown, with tables, footnotes, definition
// lists and math.
type Document struct {
	// Masked is the text that Root's segments refer to. It has the offsets of
	// the page's source, with front matter and shortcodes masked.
	Masked []byte
	Root   ast.Node

	*watch
}

// newParser leaves out goldmark's extension package, whose initialisers would
// cost every start of the program more than a millisecond.
var newParser = sync.OnceValue(func() parser.Parser {
	blocks := append(parser.DefaultBlockParsers(),
		util.Prioritized(noteParser{}, 999), util.Prioritized(admonitionParser{},
			999), util.Prioritized(mathBlockParser{}, 999))
	inlines := append(parser.DefaultInlineParsers(), util.Prioritized(mathSpanParser{}, 999))
	return parser.NewParser(
		parser.WithBlockParsers(wrap(blocks, func(p parser.BlockParser) any { return watchedBlock{p} })...),
		parser.WithInlineParsers(wrap(inlines, func(p parser.InlineParser) any { return watchedInline{p} })...),
		parser.WithParagraphTransformers(util.Prioritized(watchedDefinitions{}, 100),
			util.Prioritized(tableFinder{}, 200)),
	)
})

func wrap[P any](parsers []util.PrioritizedValue, with func(P) any) []util.PrioritizedValue {
	for i := range parsers {
		if inner, ok := parsers[i].Value.(P); ok {
			parsers[i].Value = with(inner)
		}
	}
	return parsers
}

// Markdown parses the body. The error is a [*LimitError].
func (p *Page) Markdown() (*Document, error) { return p.MarkdownIn(Dialect{}) }

// MarkdownIn is like [Page.Markdown] for a page that is written in a dialect.
func (p *Page) MarkdownIn(dialect Dialect) (*Document, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	size := int64(len(p.Source))
	if kept := p.kept; kept != nil && kept.dialect == dialect {
		p.kept = nil
		keptBytes.Add(-size)
		return kept, nil
	}
	document, err := p.Parse(dialect)
	if p.keeps && err == nil && keptBytes.Load()+size <= maxKeptBytes {
		p.kept, p.keeps = document, false
		keptBytes.Add(size)
	}
	return document, err
}

// A loaded page keeps its first tree until a second check takes it, as lint and
// links both need one. Trees are large, so only that much text has one waiting.
const maxKeptBytes = 8 << 20

var keptBytes atomic.Int64

// Parse is like [Page.MarkdownIn] for a page whose tree no other check will want.
func (p *Page) Parse(dialect Dialect) (*Document, error) {
	masked := p.mask()
	p.maskDialect(masked, dialect)
	w := newWatch(len(masked), dialect)
	root := newParser().Parse(text.NewReader(masked), parser.WithContext(w))
	if w.refusal != nil {
		return nil, w.refusal
	}
	return &Document{Masked: masked, Root: root, watch: w}, nil
}

// Start returns the offset of a node's first character, its marker included.
func (d *Document) Start(node ast.Node) int {
	return min(max(node.Pos()-d.padding[node], 0), len(d.Masked))
}

// Extent returns the span of a link, an image or a code span.
func (d *Document) Extent(node ast.Node) Span { return Span{node.Pos(), d.closers[node].End} }

// Label returns the span between the brackets of a link or an image.
func (d *Document) Label(node ast.Node) Span {
	start := node.Pos() + bytes.IndexByte(d.Masked[node.Pos():], '[') + 1
	return Span{start, max(start, d.closers[node].Start)}
}

// ClosingFence returns an offset on the line that closes a fenced code block or
// a block of math, if one does.
func (d *Document) ClosingFence(node ast.Node) (int, bool) {
	closer, closed := d.closers[node]
	return closer.Start, closed
}

// Locate returns the span of a node's field, such as a link's destination.
// from is an offset at or before it.
func (d *Document) Locate(field []byte, from int) Span {
	// A field is a slice of the text, unless goldmark had to expand a tab.
	start := cap(d.Masked) - cap(field)
	if len(field) == 0 || start < 0 || start >= len(d.Masked) || &d.Masked[start] != &field[0] {
		index := bytes.Index(d.Masked[from:], field)
		if index < 0 {
			return Span{from, from}
		}
		start = from + index
	}
	return Span{start, start + len(field)}
}
