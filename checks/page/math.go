package page

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The kinds of formula. Neither holds Markdown.
var (
	// KindMathBlock is a formula between lines that hold $$, or \[ and \].
	KindMathBlock = ast.NewNodeKind("MathBlock")
	// KindMathSpan is $x$, $$x$$ or \(x\) within a line.
	KindMathSpan = ast.NewNodeKind("MathSpan")
)

type mathBlock struct {
	ast.BaseBlock
	closer []byte
}

func (*mathBlock) Kind() ast.NodeKind              { return KindMathBlock }
func (*mathBlock) IsRaw() bool                     { return true }
func (m *mathBlock) Dump(source []byte, level int) { ast.DumpHelper(m, source, level, nil, nil) }

type mathSpan struct {
	ast.BaseInline
	span Span
}

func (*mathSpan) Kind() ast.NodeKind              { return KindMathSpan }
func (m *mathSpan) Dump(source []byte, level int) { ast.DumpHelper(m, source, level, nil, nil) }

// maxFormulaBytes is how far ahead the end of a formula is looked for.
const maxFormulaBytes = 4096

type mathBlockParser struct{}

func (mathBlockParser) Trigger() []byte             { return []byte(`$\`) }
func (mathBlockParser) CanInterruptParagraph() bool { return true }
func (mathBlockParser) CanAcceptIndentedLine() bool { return false }

func (mathBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

func (mathBlockParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	line = bytes.TrimSpace(line)
	closer := []byte("$$")
	if string(line) == `\[` {
		closer = []byte(`\]`)
	} else if !bytes.HasPrefix(line, closer) || bytes.Contains(line[2:], closer[:1]) {
		return nil, parser.NoChildren
	}
	if ahead := reader.Source()[segment.Stop:]; !bytes.Contains(ahead[:min(len(ahead), maxFormulaBytes)], closer) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return &mathBlock{closer: closer}, parser.NoChildren
}

func (mathBlockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	reader.AdvanceToEOL()
	if block, ok := node.(*mathBlock); ok && bytes.Contains(line, block.closer) {
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}

type mathSpanParser struct{}

func (mathSpanParser) Trigger() []byte { return []byte(`$\`) }

func (mathSpanParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, at := block.PeekLine()
	length := formulaLength(line[:min(len(line), maxFormulaBytes)])
	if length == 0 {
		return nil
	}
	block.Advance(length)
	return &mathSpan{span: Span{at.Start, min(at.Stop, at.Start+length)}}
}

// formulaLength returns the length of the formula that text starts with, or 0.
func formulaLength(text []byte) int {
	closer := "$"
	switch {
	case bytes.HasPrefix(text, []byte("$$")):
		closer = "$$"
	case bytes.HasPrefix(text, []byte(`\(`)):
		closer = `\)`
	case text[0] != '$':
		return 0
	}
	formula, rest, closed := bytes.Cut(text[len(closer):], []byte(closer))
	if !closed || len(formula) == 0 || bytes.Contains(formula, []byte("](")) || bytes.ContainsRune(formula, '`') {
		return 0
	}
	// Prices are no formula: "$5 or $6", "$5-$6", "5 $ or 6 $".
	first, last := formula[0], formula[len(formula)-1]
	spaced := first == ' ' && last == ' ' && len(formula) > 2 && !util.IsNumeric(formula[len(formula)-2])
	if closer == "$" &&
		(!spaced && (util.IsSpace(first) || util.IsSpace(last)) || len(rest) > 0 && util.IsNumeric(rest[0])) {
		return 0
	}
	return len(text) - len(rest)
}
