package markdownlint

import (
	"bytes"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks/page"
)

func quoteRules() []*rule {
	return []*rule{
		{id: "MD027", names: "no-multiple-space-blockquote", tags: "blockquote whitespace indentation",
			run:  quoteSpaces,
			help: "leave one space after the >"},
		{id: "MD028", names: "no-blanks-blockquote", tags: "blockquote whitespace", run: splitQuotes,
			help: "put > on the empty line to join the quotes, or text between them"},
	}
}

func quoteSpaces(l *linter) {
	for _, quote := range l.nodes[ast.KindBlockquote] {
		level := 0
		for node := quote; node != nil; node = node.Parent() {
			if node.Kind() == ast.KindBlockquote {
				level++
			}
		}
		if !quote.HasChildren() {
			l.judgeQuoteGap(l.startLine(quote), level, true)
		}
		for block := quote.FirstChild(); block != nil; block = block.NextSibling() {
			if block.Kind() == ast.KindCodeBlock || !l.params.flag("list_items", true) &&
				(block.Kind() == ast.KindList || hasAncestor(quote, ast.KindList)) {
				continue
			}
			for _, number := range l.ownLines(block) {
				l.judgeQuoteGap(number, level, block.Kind() == ast.KindParagraph && number == l.startLine(block))
			}
		}
	}
}

// judgeQuoteGap looks at the spaces after a line's quote mark of one level.
func (l *linter) judgeQuoteGap(number, level int, certain bool) {
	line := l.Line(number)
	at := line.Start
	for range level {
		at += len(l.rest(at)) - len(bytes.TrimLeft(l.rest(at), " \t-+*.)0123456789"))
		if at == line.End || l.Masked[at] != '>' {
			return
		}
		at++
	}
	if gap := indent(l.Source[at:line.End]); gap > 1 {
		l.mendf(at-1, when(certain, replace(at, at+gap, " ")), "the quoted line %q has more than one space after the >",
			l.lineText(number))
	}
}

// ownLines returns the lines of a block whose indentation has no meaning.
func (d *document) ownLines(block ast.Node) []int {
	var lines []int
	switch block.Kind() {
	case ast.KindParagraph, ast.KindBlockquote, page.KindTable:
		for number, last := d.startLine(block), d.endLine(block); number <= last; number++ {
			lines = append(lines, number)
		}
	case ast.KindList:
		for item := block.FirstChild(); item != nil; item = item.NextSibling() {
			lines = append(lines, d.startLine(item))
		}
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
