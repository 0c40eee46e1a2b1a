package markdownlint

import (
	"bytes"

	"github.com/spf13/cast"
	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// spacingRules judge the empty lines between blocks.
func spacingRules() []*rule {
	const help = "add an empty line"
	return []*rule{
		{id: "MD012", names: "no-multiple-blanks", tags: "whitespace blank_lines", run: multipleBlanks,
			help: "remove the extra lines"},
		{id: "MD022", names: "blanks-around-headings", tags: "headings blank_lines", run: blanksAroundHeadings,
			help: help},
		{id: "MD031", names: "blanks-around-fences", tags: "code blank_lines", harm: checks.Error,
			run: blanksAroundFences, help: help},
		{id: "MD032", names: "blanks-around-lists", tags: "bullet ul ol blank_lines", run: blanksAroundLists,
			help: help},
		{id: "MD058", names: "blanks-around-tables", tags: "table", run: blanksAroundTables, help: help},
	}
}

func multipleBlanks(l *linter) {
	maximum, count := l.params.number("maximum", 1), 0
	if l.BodyStart() > l.Line(1).Start { // The empty lines below front matter belong to it.
		count = -l.LineCount()
	}
	for number, span := range l.lines() {
		if count++; l.is(number, inCode|inShortcode) || len(bytes.TrimSpace(l.Source[span.Start:span.End])) > 0 {
			count = 0
		}
		if count > maximum {
			previous := l.Line(number - 1).End
			l.mendf(span.Start, when(!l.is(number, inHTML|inMath) && number > 1, replace(previous, span.End, "")),
				"%d empty lines in a row, where %d is the most", count, maximum)
		}
	}
}

func blanksAroundHeadings(l *linter) {
	for heading := range each[*ast.Heading](l.document, ast.KindHeading) {
		first := l.startLine(heading)
		for _, side := range []struct {
			name       string
			from, step int
		}{{"above", first, -1}, {"below", l.endLine(heading), 1}} {
			want, found := l.params.number("lines_"+side.name, 1), 0
			if byLevel, ok := l.params["lines_"+side.name].([]any); ok && heading.Level <= len(byLevel) {
				want = cast.ToInt(byLevel[heading.Level-1])
			}
			for found < min(want, l.LineCount()) && l.separates(side.from+side.step*(found+1)) {
				found++
			}
			if side.step < 0 && first == l.firstLine && first > 1 && l.params.flag("include_front_matter", false) {
				found = 0
			}
			if found < min(want, l.LineCount()) {
				edits := when(want-found == 1 && first > l.firstLine ||
					side.step > 0, l.emptyLineAfter(side.from+min(side.step, 0)))
				l.mendf(l.Start(heading), edits,
					"the heading %.60q has %d empty lines %s it, not %d", l.headingText(heading), found, side.name,
					want)
			}
		}
	}
}

// surround asks for an empty line on both sides of a block.
func (l *linter) surround(node ast.Node, what string) {
	if first := l.startLine(node); !l.separates(first - 1) {
		l.mendf(l.Start(node), l.emptyLineAfter(first-1),
			"the %s has no empty line between it and %q above", what, l.lineText(first-1))
	}
	if last := l.endLine(node); !l.separates(last+1) && !l.separates(last) {
		l.mendf(l.Line(last).Start, l.emptyLineAfter(last),
			"the %s has no empty line between it and %q below", what, l.lineText(last+1))
	}
}

func blanksAroundFences(l *linter) {
	for fence := range each[*ast.FencedCodeBlock](l.document, ast.KindFencedCodeBlock) {
		if _, closed := l.ClosingFence(fence); !closed && fence.Parent() == l.Root {
			l.reportUnclosed(fence)
		}
		if !l.harmOnly && (l.params.flag("list_items", true) || !hasAncestor(fence, ast.KindList)) {
			l.surround(fence, "code block")
		}
	}
}

// proseAfterGap finds a heading or a sentence. Without one, the rest of the page
// is probably just the code.
var proseAfterGap = lazy.Regexp(`\n\r?\n(?:##+ |[\p{Lu}\p{Lo}](?:\pL*,?(?: [\pL']+){2}|.*[.。]\s*\n|.*[.。]$))`)

func (l *linter) reportUnclosed(fence *ast.FencedCodeBlock) {
	finding := checks.Finding{
		Message: "the code fence " + l.lineText(l.startLine(fence)) +
			" is never closed, so the rest of the page is shown as code",
		Help: "close it with the same fence on a line of its own, or remove it",
	}
	if !proseAfterGap.Get().Match(l.Masked[l.Start(fence):]) {
		finding.Severity = checks.Warning
	}
	l.report(l.Start(fence), finding)
}

func blanksAroundLists(l *linter) {
	for list := range each[*ast.List](l.document, ast.KindList) {
		if !hasAncestor(list, ast.KindList) {
			l.surround(list, "list")
		}
	}
}

func blanksAroundTables(l *linter) {
	for table := range each[*page.Table](l.document, page.KindTable) {
		l.surround(table, "table")
	}
}
