package markdownlint

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

func emphasisRules() []*rule {
	return []*rule{
		{id: "MD036", names: "no-emphasis-as-heading", tags: "headings emphasis", run: emphasisAsHeading,
			help: "make it a heading"},
		{id: "MD037", names: "no-space-in-emphasis", tags: "whitespace emphasis", harm: checks.Error,
			run:  spaceInEmphasis,
			help: `move the space outside the marks, or write \* and \_ if they are meant as text`},
		{id: "MD049", names: "emphasis-style", tags: "emphasis", run: emphasisStyle(1),
			help: "use the same character for all emphasis"},
		{id: "MD050", names: "strong-style", tags: "emphasis", run: emphasisStyle(2),
			help: "use the same character for all bold text"},
	}
}

func emphasisAsHeading(l *linter) {
	marks := l.params.text("punctuation", ".,;:!?。，；：！？")
	for _, run := range l.runs {
		emphasis, paragraph := run.Parent, run.Parent.Parent()
		if emphasis.Kind() != ast.KindEmphasis || paragraph.Kind() != ast.KindParagraph ||
			paragraph.Parent() != l.Root || paragraph.Lines().Len() > 1 {
			continue
		}
		line := paragraph.Lines().At(0)
		whole := bytes.Trim(bytes.TrimSpace(withoutComments(line.Value(l.Masked))), "*_")
		if last, _ := utf8.DecodeLastRune(whole); len(whole) == run.End-run.Start && !bytes.ContainsAny(whole, `[\`) &&
			!strings.ContainsRune(marks, last) {
			l.reportf(line.Start, "the emphasised line %q serves as a heading", l.excerpt(run.Span))
		}
	}
}

// spaceInEmphasis pairs the marks that the parser left as text.
func spaceInEmphasis(l *linter) {
	type kind struct {
		parent ast.Node
		mark   string
	}
	open := map[kind]page.Span{}
	for _, run := range l.runs {
		for _, mark := range l.strayMarks(run.Span) {
			key := kind{run.Parent, l.Text(mark)}
			if opener, waiting := open[key]; waiting {
				l.judgeMarks(opener, mark)
				delete(open, key)
			} else if l.Masked[mark.Start] == '*' || mark.Start == 0 || !util.IsAlphaNumeric(l.Masked[mark.Start-1]) {
				open[key] = mark
			}
		}
	}
}

// strayMarks returns the groups of one to three * or _ in plain text.
func (d *document) strayMarks(text page.Span) []page.Span {
	var marks []page.Span
	for at := text.Start; at < text.End; at++ {
		next := bytes.IndexAny(d.Masked[at:text.End], `*_\`)
		if next < 0 {
			break
		}
		start := at + next
		if at = start + 1; d.Masked[start] == '\\' {
			continue
		}
		for at < text.End && d.Masked[at] == d.Masked[start] {
			at++
		}
		inWord := d.Masked[start] == '_' && start > 0 && util.IsAlphaNumeric(d.Masked[start-1]) && at < text.End &&
			util.IsAlphaNumeric(d.Masked[at])
		if at-start <= 3 && !inWord {
			marks = append(marks, page.Span{Start: start, End: at})
		}
		at--
	}
	return marks
}

func (l *linter) judgeMarks(opener, closer page.Span) {
	inner := l.Masked[opener.End:closer.Start]
	const spaces = " \t\u00a0\u202f\u3000"
	text := bytes.TrimRight(inner, spaces)
	before, after := len(bytes.TrimLeft(inner, spaces)) < len(inner), len(text) < len(inner) &&
		!bytes.HasSuffix(text, []byte("\n"))
	if !before && !after {
		return
	}
	finding := checks.Finding{Message: fmt.Sprintf("%q has a space inside its marks, "+
		"so they are printed and nothing is emphasised",
		l.excerpt(page.Span{Start: opener.Start, End: closer.End}))}
	if l.harmOnly {
		mark := l.Text(opener)
		const maxWidth = 80 // Marks that are far apart are seldom a pair.
		if mark == "___" || utf8.RuneCount(inner) > maxWidth*len(mark)*len(mark) || !hasWord(inner) {
			return
		}
		// A single mark is often a wildcard or a footnote, and any mark may be an operator.
		if len(mark) == 1 || bytes.ContainsAny(inner, "=$#{") {
			finding.Severity = checks.Warning
		}
	}
	var edits []edit
	if l.Text(opener) == "**" && hasWord(inner) && !bytes.ContainsAny(inner, "=$#{*\n") {
		start := closer.Start - len(bytes.TrimLeft(inner, spaces))
		edits = slices.Concat(
			when(before, replace(opener.Start, start, l.gapUnlessSpace(opener.Start-1)+"**")),
			when(after, replace(opener.End+len(text), closer.End, "**"+l.gapUnlessSpace(closer.End))),
		)
	}
	if before {
		l.report(opener.Start, finding, edits...)
	}
	if after && (!before || !l.harmOnly && l.LineAt(closer.Start) > l.LineAt(opener.Start)) {
		l.report(closer.Start, finding, edits...)
	}
}

// gapUnlessSpace returns the space that must move outside a mark whose neighbour is part of a word.
func (d *document) gapUnlessSpace(neighbour int) string {
	if neighbour < d.Line(1).Start || neighbour >= len(d.Masked) || util.IsSpace(d.Masked[neighbour]) ||
		util.IsPunct(d.Masked[neighbour]) {
		return ""
	}
	return " "
}

// hasWord tells prose from arithmetic such as 2 ** x ** 3.
func hasWord(text []byte) bool {
	words := bytes.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word []byte) bool { return len(word) > 2 })
}

func emphasisStyle(level int) func(*linter) {
	return func(l *linter) {
		style := l.style()
		for emphasis := range each[*ast.Emphasis](l.document, ast.KindEmphasis) {
			start, found := l.Start(emphasis), "asterisk"
			if emphasis.Level != level {
				continue
			}
			if l.Masked[start] == '_' {
				found = "underscore"
			}
			if !style.differs(found) || found == "asterisk" && l.withinWord(emphasis) {
				continue
			}
			end, marks := l.endOf(emphasis), strings.Repeat("*", level)
			if found == "asterisk" {
				marks = strings.Repeat("_", level)
			}
			var edits []edit
			if end-level > start && l.Masked[end-1] == l.Masked[start] &&
				l.standsApart(page.Span{Start: start, End: end}, level) {
				edits = slices.Concat(replace(start, start+level, marks), replace(end-level, end, marks))
			}
			text := l.excerpt(page.Span{Start: start, End: start + len(l.rest(start))})
			l.mendf(start, edits, "%q is marked with an %s, not an %s", text, found, style.want)
			if end > 0 && l.LineAt(end-1) > l.LineAt(start) {
				l.reportf(end-1, "%q is closed with an %s, not an %s", text, found, style.want)
			}
		}
	}
}

// endOf returns the offset after an inline node, or 0 if that is not known.
func (d *document) endOf(node ast.Node) int {
	switch node := node.(type) {
	case *ast.Text:
		return node.Segment.Stop
	case *ast.Link, *ast.Image, *ast.CodeSpan:
		return d.Extent(node).End
	case *ast.Emphasis:
		if inner := d.endOf(node.LastChild()); inner > 0 {
			return min(inner+node.Level, len(d.Masked))
		}
	}
	return 0
}

// standsApart reports whether emphasis works alike with either mark: it touches
// no word, and holds no other mark.
func (d *document) standsApart(span page.Span, level int) bool {
	apart := func(at int) bool {
		return at < d.Line(1).Start || at >= len(d.Masked) ||
			bytes.ContainsAny(d.Masked[at:at+1], " \t\r\n.,;:!?()[]\"'")
	}
	return apart(span.Start-1) && apart(span.End) && !bytes.ContainsAny(d.Masked[span.Start+level:span.End-level], "*_")
}

// withinWord reports whether emphasis touches a letter, where _ would not work.
func (d *document) withinWord(emphasis *ast.Emphasis) bool {
	start := d.Start(emphasis)
	next, followed := emphasis.NextSibling().(*ast.Text)
	return start > 0 && util.IsAlphaNumeric(d.Masked[start-1]) ||
		followed && next.Segment.Len() > 0 && util.IsAlphaNumeric(d.Masked[next.Segment.Start])
}
