package markdownlint

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
)

func quoteRules() []*rule {
	return []*rule{
		{id: "MD027", names: "no-multiple-space-blockquote", tags: "blockquote whitespace indentation", run: quoteSpaces,
			help: "leave one space after the >"},
		{id: "MD028", names: "no-blanks-blockquote", tags: "blockquote whitespace", run: splitQuotes,
			help: "put > on the empty line to join the quotes, or text between them"},
	}
}

func quoteSpaces(l *linter) {
	reported := 0
	for _, quote := range l.nodes[ast.KindBlockquote] {
		for block := quote.FirstChild(); block != nil; block = block.NextSibling() {
			if block.Kind() == ast.KindCodeBlock || block.Kind() == ast.KindList && !l.params.flag("list_items", true) {
				continue
			}
			for _, number := range l.ownLines(block) {
				line := l.masked(l.Line(number))
				marks := len(line) - len(bytes.TrimLeft(line, "> \t"))
				if last := bytes.LastIndexByte(line[:marks], '>'); last >= 0 && marks-last > len("> ") && marks < len(line) && number != reported {
					l.reportf(l.Line(number).Start+last, "the quoted line %q has more than one space after the >", l.lineText(number))
					reported = number
				}
			}
		}
	}
}

// ownLines returns the lines of a block whose indentation has no meaning.
func (d *document) ownLines(block ast.Node) []int {
	var lines []int
	switch block.Kind() {
	case ast.KindParagraph:
		for number, last := d.startLine(block), d.endLine(block); number <= last; number++ {
			lines = append(lines, number)
		}
	case ast.KindList:
		for item := block.FirstChild(); item != nil; item = item.NextSibling() {
			lines = append(lines, d.startLine(item))
		}
	case ast.KindBlockquote:
	default:
		lines = append(lines, d.startLine(block))
	}
	return lines
}

func splitQuotes(l *linter) {
	for _, quote := range l.nodes[ast.KindBlockquote] {
		if before := quote.PreviousSibling(); before == nil || before.Kind() != ast.KindBlockquote {
			continue
		}
		start := l.startLine(quote)
		for number := start - 1; number > 1 && l.lineText(number) == ""; number-- {
			l.reportf(l.Line(number).Start, "an empty line splits the quote %q from the one above", l.lineText(start))
		}
	}
}
