package page

import (
	"fmt"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Limits on Markdown. For each mark such as * or [, goldmark may scan the whole
// paragraph, so a mark is charged the paragraph's length. The allowance grows
// with the file, which keeps the time linear.
const (
	maxOpenBlocks = 100
	baseWork      = 1 << 29
	workPerByte   = 128
)

// LimitError is Markdown that would take too long to parse.
type LimitError struct {
	Offset int
	Reason string
}

func (e *LimitError) Error() string { return e.Reason }

// watch follows one parse. It enforces the limits, and records the positions
// that goldmark's tree lacks.
type watch struct {
	parser.Context

	dialect Dialect
	work    int64
	refusal *LimitError
	// padding is how far an expanded tab moved a block's position.
	padding map[ast.Node]int
	// closers holds where the text that completed a node starts and ends.
	closers map[ast.Node]Span
}

func newWatch(size int, dialect Dialect) *watch {
	return &watch{
		dialect: dialect,
		Context: parser.NewContext(),
		work:    baseWork + workPerByte*int64(size),
		padding: map[ast.Node]int{},
		closers: map[ast.Node]Span{},
	}
}

func watchOf(pc parser.Context) *watch {
	return pc.(*watch) //nolint:forcetypeassert // The parser is private, and always given one.
}

// afford charges for work on a block, and reports whether parsing may go on.
func (w *watch) afford(work int64, block *text.Segments) bool {
	if w.work -= work; w.work < 0 && w.refusal == nil {
		w.refusal = &LimitError{block.At(0).Start,
			"a paragraph has thousands of marks such as * and [, which is past the limit"}
	}
	return w.refusal == nil
}

type watchedBlock struct{ parser.BlockParser }

func (b watchedBlock) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	w := watchOf(pc)
	_, at := reader.Position()
	if len(pc.OpenedBlocks()) > maxOpenBlocks && w.refusal == nil {
		w.refusal = &LimitError{at.Start, fmt.Sprintf("blocks are nested past the limit of %d", maxOpenBlocks)}
	}
	if w.refusal != nil {
		return nil, parser.NoChildren
	}
	node, state := b.BlockParser.Open(parent, reader, pc)
	if node != nil && at.Padding > 0 && node.Kind() != ast.KindParagraph {
		w.padding[node] = at.Padding
	}
	return node, state
}

func (b watchedBlock) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	_, at := reader.Position()
	state := b.BlockParser.Continue(node, reader, pc)
	if state&parser.Close != 0 && (node.Kind() == ast.KindFencedCodeBlock || node.Kind() == KindMathBlock) {
		watchOf(pc).closers[node] = Span{at.Start, at.Stop}
	}
	return state
}

type watchedInline struct{ parser.InlineParser }

func (i watchedInline) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	w, lines := watchOf(pc), parent.Lines()
	if !w.afford(int64(lines.At(lines.Len()-1).Stop-lines.At(0).Start), lines) {
		return nil
	}
	_, before := block.Position()
	node := i.InlineParser.Parse(parent, block, pc)
	switch node.(type) {
	case *ast.Link, *ast.Image, *ast.CodeSpan:
		_, after := block.Position()
		w.closers[node] = Span{before.Start, max(before.Start, after.Start)}
	}
	return node
}

func (i watchedInline) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := i.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

type watchedDefinitions struct{}

// Transform charges for goldmark's copying of a paragraph's lines, which it
// does once for each reference definition.
func (watchedDefinitions) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := node.Lines()
	if lines.Len() == 0 {
		return
	}
	first := lines.At(0)
	if first = first.TrimLeftSpace(reader.Source()); first.Len() > 0 && reader.Source()[first.Start] == '[' &&
		watchOf(pc).afford(4*int64(lines.Len())*int64(lines.Len()), lines) {
		parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
	}
}
