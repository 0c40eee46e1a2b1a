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
		{id: "MD037", names: "no-space-in-emphasis", tags: "whitespace emphasis", harm: checks.Error, run: spaceInEmphasis,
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
		if emphasis.Kind() != ast.KindEmphasis || paragraph.Kind() != ast.KindParagraph || paragraph.Parent() != l.Root || paragraph.Lines().Len() > 1 {
			continue
		}
		line := paragraph.Lines().At(0)
		whole := bytes.Trim(bytes.TrimSpace(line.Value(l.Masked)), "*_")
		if last, _ := utf8.DecodeLastRune(whole); len(whole) == run.End-run.Start && !bytes.ContainsAny(whole, `[\`) && !strings.ContainsRune(marks, last) {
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
			} else {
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
		inWord := d.Masked[start] == '_' && start > 0 && util.IsAlphaNumeric(d.Masked[start-1]) && at < text.End && util.IsAlphaNumeric(d.Masked[at])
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
	before, after := len(bytes.TrimLeft(inner, spaces)) < len(inner), len(text) < len(inner) && !bytes.HasSuffix(text, []byte("\n"))
	if !before && !after {
		return
	}
	finding := checks.Finding{Message: fmt.Sprintf("%q has a space inside its marks, so they are printed and nothing is emphasised",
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
	if before {
		l.report(opener.Start, finding)
	} else {
		l.report(closer.Start, finding)
	}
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
			if style.differs(found) && (found == "underscore" || !l.withinWord(emphasis)) {
				l.reportf(start, "%q is marked with an %s, not an %s", l.excerpt(page.Span{Start: start, End: start + len(l.rest(start))}), found, style.want)
			}
		}
	}
}

// withinWord reports whether emphasis touches a letter, where _ would not work.
func (d *document) withinWord(emphasis *ast.Emphasis) bool {
	start := d.Start(emphasis)
	next, followed := emphasis.NextSibling().(*ast.Text)
	return start > 0 && util.IsAlphaNumeric(d.Masked[start-1]) ||
		followed && next.Segment.Len() > 0 && util.IsAlphaNumeric(d.Masked[next.Segment.Start])
}
