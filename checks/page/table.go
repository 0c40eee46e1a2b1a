package page

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// KindTable is the kind of a [Table].
var KindTable = ast.NewNodeKind("Table")

// Table is a table. Its children hold the text of the cells that are rendered.
type Table struct {
	ast.BaseBlock
	// Rows starts with the header and the row of dashes.
	Rows []Row
}

// Row is a line of a table. Spans leave out the white space around them.
type Row struct {
	Span
	Cells                     []Span
	LeadingPipe, TrailingPipe bool
}

// Kind implements [ast.Node].
func (*Table) Kind() ast.NodeKind { return KindTable }

// Dump implements [ast.Node].
func (t *Table) Dump(source []byte, level int) { ast.DumpHelper(t, source, level, nil, nil) }

// tableFinder turns the end of a paragraph into a table, as Hugo does.
type tableFinder struct{}

func (tableFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	source, lines := reader.Source(), paragraph.Lines()
	for i := 1; i < lines.Len(); i++ {
		columns := dashColumns(source, lines.At(i))
		if columns == 0 {
			continue
		}
		if len(splitRow(source, lines.At(i-1)).Cells) > columns {
			return
		}
		parent := paragraph.Parent()
		parent.InsertAfter(parent, paragraph, newTable(source, lines.Sliced(i-1, lines.Len()), columns))
		if lines.SetSliced(0, i-1); lines.Len() == 0 {
			parent.RemoveChild(parent, paragraph)
		}
		return
	}
}

func newTable(source []byte, lines []text.Segment, columns int) *Table {
	table := &Table{}
	for i, line := range lines {
		row := splitRow(source, line)
		if i > 1 && len(row.Cells) == 1 && source[row.Start] == '{' && source[row.End-1] == '}' {
			continue // Hugo reads {.class} below a table as its attributes.
		}
		if i > 1 && len(row.Cells) == 1 && bytes.HasPrefix(source[row.Start:row.End], []byte(":::")) {
			continue // The end of the box that holds the table.
		}
		table.Rows = append(table.Rows, row)
		for _, span := range row.Cells[:min(columns, len(row.Cells))] {
			if i != 1 && span.End > span.Start {
				cell := ast.NewTextBlock()
				cell.Lines().Append(text.NewSegment(span.Start, span.End))
				table.AppendChild(table, cell)
			}
		}
	}
	table.SetPos(table.Rows[0].Start)
	return table
}

// dashColumns returns the number of columns in a row such as |---|:-:|, or 0.
func dashColumns(source []byte, line text.Segment) int {
	written := source[line.Start:line.Stop]
	if len(bytes.TrimLeft(written, "|-: \t\r\n")) > 0 || !bytes.ContainsAny(written, "|:") {
		return 0
	}
	cells := splitRow(source, line).Cells
	for _, cell := range cells {
		dashes := bytes.TrimSuffix(bytes.TrimPrefix(source[cell.Start:cell.End], []byte(":")), []byte(":"))
		if len(dashes) == 0 || len(bytes.TrimLeft(dashes, "-")) > 0 {
			return 0
		}
	}
	return len(cells)
}

func splitRow(source []byte, line text.Segment) Row {
	row := Row{Span: trim(source, Span{line.Start, line.Stop})}
	start := row.Start
	for at := row.Start; at < row.End; at++ {
		if source[at] != '|' || at > row.Start && source[at-1] == '\\' {
			continue
		}
		if at == row.Start {
			row.LeadingPipe = true
		} else {
			row.Cells = append(row.Cells, trim(source, Span{start, at}))
		}
		start = at + 1
	}
	if row.TrailingPipe = start == row.End; !row.TrailingPipe {
		row.Cells = append(row.Cells, trim(source, Span{start, row.End}))
	}
	return row
}

func trim(source []byte, span Span) Span {
	const space = " \t\r\n"
	span.Start = span.End - len(bytes.TrimLeft(source[span.Start:span.End], space))
	span.End = span.Start + len(bytes.TrimRight(source[span.Start:span.End], space))
	return span
}
