package markdownlint

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks/page"
)

// lineRules judge lines, whatever they hold.
func lineRules() []*rule {
	return []*rule{
		{id: "MD009", names: "no-trailing-spaces", tags: "whitespace", run: trailingSpaces,
			help: "remove the spaces"},
		{id: "MD010", names: "no-hard-tabs", tags: "whitespace hard_tab", run: hardTabs,
			help: "use spaces"},
		{id: "MD013", names: "line-length", tags: "line_length", run: lineLength,
			help: "wrap the line"},
		{id: "MD047", names: "single-trailing-newline", tags: "blank_lines", run: finalNewline,
			help: "end the file with a line break"},
	}
}

func trailingSpaces(l *linter) {
	lineBreak, skipped := l.params.number("br_spaces", 2), inComment
	if !l.params.flag("code_blocks", false) {
		skipped |= inCode | inShortcode
	}
	strict := l.params.flag("strict", false)
	breaks := sync.OnceValue(l.continuedLines)
	for number, span := range l.lines() {
		line := l.Source[span.Start:span.End]
		text := bytes.TrimRightFunc(line, unicode.IsSpace)
		count, end := utf8.RuneCount(line[len(text):]), span.Start+len(text)
		switch {
		case count == 0, l.is(number, skipped), covers(l.comments, end):
		case count == lineBreak && count >= 2 && (!strict || breaks()[number]):
		case len(text) == 0 && l.params.flag("list_item_empty_lines", false) && l.isWithinItem(number):
		default:
			kept, isBreak := "", bytes.HasSuffix(line, []byte("  ")) && breaks()[number]
			if isBreak {
				kept = strings.Repeat(" ", min(max(lineBreak, 0), count))
			}
			certain := !l.is(number, inCode|inMath) && !bytes.HasSuffix(text, []byte(`\`)) &&
				(!isBreak || len(kept) >= 2 && len(kept) < count)
			l.mendf(end, when(certain, replace(end, span.End, kept)),
				"the line %q ends in white space (length %d)", l.lineText(number), count)
		}
	}
}

// isWithinItem reports whether an empty line is followed by more of its list item.
func (d *document) isWithinItem(line int) bool {
	const maxGap = 100
	next := line + 1
	for next < line+maxGap && next <= d.LineCount() && d.lineText(next) == "" {
		next++
	}
	return d.is(line, inList) && !d.is(next, startsLaterItem)
}

// continuedLines returns the lines that another line of their paragraph follows, outside code.
func (d *document) continuedLines() map[int]bool {
	lines := map[int]bool{}
	for _, paragraph := range slices.Concat(d.nodes[ast.KindParagraph], d.nodes[ast.KindTextBlock]) {
		for number, last := d.startLine(paragraph), d.endLine(paragraph); number < last; number++ {
			lines[number] = true
		}
	}
	for _, code := range d.nodes[ast.KindCodeSpan] {
		for number, last := d.startLine(code), d.LineAt(d.Extent(code).End-1); number < last; number++ {
			delete(lines, number)
		}
	}
	return lines
}

func hardTabs(l *linter) {
	exempt := l.tabsAllowed()
	for number, span := range l.lines() {
		for at := span.Start; at < span.End && !l.is(number, inComment); at++ {
			if l.Source[at] == '\t' && (at == span.Start || l.Source[at-1] != '\t') && !covers(exempt, at) &&
				!covers(l.comments, at) {
				l.mendf(at, l.spacesFor(at, span), "the line %q holds a tab", l.lineText(number))
			}
		}
	}
}

// spacesFor replaces the tabs that start at an offset. In code they may matter, as to make.
func (d *document) spacesFor(at int, line page.Span) []edit {
	const tabStop, maxColumn = 4, 200
	end := line.End - len(bytes.TrimLeft(d.Source[at:line.End], "\t"))
	if at-line.Start > maxColumn || d.is(d.LineAt(at), inCode|inFence|inHTML|inMath) ||
		bytes.ContainsRune(d.Source[line.Start:at], '`') {
		return nil
	}
	if end == line.End {
		return when(trailing(d.Source[line.Start:at]) < 2, replace(at, end, ""))
	}
	if len(bytes.Trim(d.Source[line.Start:at], " \t>-*+.)0123456789")) > 0 {
		return replace(at, end, " ")
	}
	column := 0
	for _, c := range d.Source[line.Start:at] {
		if column++; c == '\t' {
			column += (tabStop - column%tabStop) % tabStop
		}
	}
	return replace(at, end, strings.Repeat(" ", (end-at)*tabStop-column%tabStop))
}

func (l *linter) tabsAllowed() []page.Span {
	var spans []page.Span
	inAllCode, languages := !l.params.flag("code_blocks", true), l.params.list("ignore_code_languages")
	for _, code := range l.nodes[kindCode] {
		if inAllCode || slices.ContainsFunc(languages,
			func(name string) bool { return strings.EqualFold(name, l.language(code)) }) {
			first := l.startLine(code)
			if l.is(first, inFence) {
				first++
			}
			spans = append(spans, page.Span{Start: l.Line(first).Start, End: l.Line(l.endLine(code)).End})
		}
	}
	if inAllCode {
		for _, code := range l.nodes[ast.KindCodeSpan] {
			spans = append(spans, l.Extent(code))
		}
	}
	slices.SortFunc(spans, func(a, b page.Span) int { return a.Start - b.Start })
	return spans
}

func lineLength(l *linter) {
	strict, stern := l.params.flag("strict", false), l.params.flag("stern", false)
	linkOnly := l.linkOnlyLines()
	for number, span := range l.lines() {
		limit, line := l.lengthLimit(number), l.Source[span.Start:span.End]
		if limit <= 0 || len(line) <= limit || !strict && linkOnly[number] {
			continue
		}
		// A shortcode is one word, as it cannot be wrapped like prose.
		lastWord := bytes.LastIndexAny(l.masked(span), " \t") + 1
		length := utf8.RuneCount(line)
		tooLong := length > limit
		switch {
		case strict:
		case stern:
			tooLong = tooLong && bytes.ContainsAny(bytes.TrimLeft(l.masked(span), "#> \t"), " \t")
		default:
			tooLong = utf8.RuneCount(line[:lastWord]) >= limit && tooLong && len(bytes.TrimSpace(l.masked(span))) > 0
		}
		if tooLong {
			l.reportf(span.Start, "the line %q has %d characters, more than %d", l.lineText(number), length, limit)
		}
	}
}

// lengthLimit returns 0 for a line that may have any length.
func (l *linter) lengthLimit(line int) int {
	limit := l.params.number("line_length", 80)
	switch {
	case l.is(line, inDefinition|inShortcode),
		l.is(line, inCode|inFence) && !l.params.flag("code_blocks", true),
		l.is(line, inTable) && !l.params.flag("tables", true),
		l.is(line, inHeading) && !l.params.flag("headings", true):
		return 0
	case l.is(line, inCode|inFence):
		return l.params.number("code_block_line_length", limit)
	case l.is(line, inHeading):
		return l.params.number("heading_line_length", limit)
	}
	return limit
}

// linkOnlyLines returns the lines with a link and no plain text of a paragraph
// beside it, which cannot be wrapped.
func (d *document) linkOnlyLines() map[int]bool {
	lines := map[int]bool{}
	for _, node := range slices.Concat(d.nodes[ast.KindLink], d.nodes[ast.KindImage], d.nodes[ast.KindAutoLink]) {
		for line, last := d.startLine(node), d.LineAt(max(d.Start(node), d.Extent(node).End-1)); line <= last; line++ {
			lines[line] = true
		}
	}
	bare := d.BareURLs()
	for _, span := range bare {
		lines[d.LineAt(span.Start)] = true
	}
	for _, run := range d.runs {
		line := d.LineAt(run.Start)
		isProse := run.Parent.Type() == ast.TypeBlock && !d.is(line, inHeading|inTable)
		if isProse && run.End > run.Start && (!covers(bare, run.Start) || !covers(bare, run.End-1)) {
			delete(lines, line)
		}
	}
	return lines
}

func finalNewline(l *linter) {
	last, end := l.LineCount(), len(l.Source)
	if l.BodyStart() < end && l.lineText(last) != "" && !l.is(last, inComment) {
		l.mendf(end, replace(end, end, l.lineEnding()), "the last line, %q, has no line break", l.lineText(last))
	}
}
