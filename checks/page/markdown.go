package page

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Document is a page's body as Markdown.
type Document struct {
	// Masked is the text that Root's segments refer to. It has the offsets of
	// the page's source, with front matter and shortcodes masked.
	Masked []byte
	Root   ast.Node
}

// newParser leaves out goldmark's extension package, whose initialisers would
// cost every start of the program more than a millisecond.
var newParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(append(parser.DefaultBlockParsers(), util.Prioritized(noteParser{}, 999))...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
})

// Markdown parses the body. The tree is large, so the page does not keep it.
// It fails only on text past a limit.
func (p *Page) Markdown() (*Document, error) {
	masked := p.mask()
	return &Document{Masked: masked, Root: newParser().Parse(text.NewReader(masked))}, nil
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
