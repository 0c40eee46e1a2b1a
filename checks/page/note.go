package page

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// KindNote is the kind of a [Note].
var KindNote = ast.NewNodeKind("Note")

// Note is a footnote, or a description in a definition list. Both hold blocks
// that hang below a marker, and that plain CommonMark would take for code.
type Note struct {
	ast.BaseBlock
	// Label is a footnote's label with its ^, and empty for a description.
	Label  []byte
	indent int
}

// Kind implements [ast.Node].
func (*Note) Kind() ast.NodeKind { return KindNote }

// Dump implements [ast.Node].
func (n *Note) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

type noteParser struct{}

func (noteParser) Trigger() []byte             { return []byte("[:") }
func (noteParser) CanInterruptParagraph() bool { return true }
func (noteParser) CanAcceptIndentedLine() bool { return false }

func (noteParser) Close(ast.Node, text.Reader, parser.Context) {}

func (noteParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	start := pc.BlockOffset()
	if start < 0 {
		return nil, parser.NoChildren
	}
	line = line[start:]
	if bytes.HasPrefix(line, []byte(": ")) && parent.HasChildren() {
		marker := min(len(line)-len(bytes.TrimLeft(line[1:], " ")), 4)
		reader.Advance(start + marker)
		return &Note{indent: start + marker}, parser.HasChildren
	}
	end := bytes.IndexByte(line, ']')
	if !bytes.HasPrefix(line, []byte("[^")) || end <= len("[^") || !bytes.HasPrefix(line[end:], []byte("]:")) {
		return nil, parser.NoChildren
	}
	reader.Advance(start + end + len("]:"))
	return &Note{Label: line[1:end], indent: 4}, parser.HasChildren
}

func (noteParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if note, ok := node.(*Note); ok && !util.IsBlank(line) {
		position, padding := util.IndentPosition(line, reader.LineOffset(), note.indent)
		if position < 0 {
			return parser.Close
		}
		reader.AdvanceAndSetPadding(position, padding)
	}
	return parser.Continue | parser.HasChildren
}
