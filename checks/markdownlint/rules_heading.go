package markdownlint

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// headingRules judge how a single heading is written.
func headingRules() []*rule {
	return []*rule{
		{id: "MD003", names: "heading-style", tags: "headings", run: headingStyle,
			help: "write all headings in one style"},
		{id: "MD018", names: "no-missing-space-atx", tags: "headings atx spaces", harm: checks.Error, run: missingSpace,
			help: `put a space after the hashes, or write \# if it is no heading`},
		{id: "MD019", names: "no-multiple-space-atx", tags: "headings atx spaces", run: extraSpace(atx),
			help: "leave one space after the hashes"},
		{id: "MD020", names: "no-missing-space-closed-atx", tags: "headings atx_closed spaces", harm: checks.Error,
			run:  missingSpaceClosed,
			help: "put a space between the hashes and the text, on both sides"},
		{id: "MD021", names: "no-multiple-space-closed-atx", tags: "headings atx_closed spaces",
			run:  extraSpace(atxClosed),
			help: "leave one space between the hashes and the text"},
		{id: "MD023", names: "heading-start-left", tags: "headings spaces", run: indentedHeadings,
			help: "remove the spaces before it"},
		{id: "MD026", names: "no-trailing-punctuation", tags: "headings", run: headingPunctuation,
			help: "remove the punctuation"},
	}
}

// The styles of heading: # a, # a #, and underlined.
const (
	atx       = "atx"
	atxClosed = "atx_closed"
	setext    = "setext"
)

func (d *document) headingStyle(heading *ast.Heading) string {
	text := d.headingSpan(heading)
	switch {
	case text.End == text.Start:
		return atx
	case text.Start <= d.Start(heading):
		return setext
	case bytes.Contains(d.rest(text.End), []byte("#")):
		return atxClosed
	}
	return atx
}

func headingStyle(l *linter) {
	style := l.style()
	deep, mixed := strings.CutPrefix(style.want, "setext_with_")
	for heading := range each[*ast.Heading](l.document, ast.KindHeading) {
		if mixed {
			if style.want = setext; heading.Level > 2 {
				style.want = deep
			}
		}
		if found := l.headingStyle(heading); style.differs(found) {
			l.reportf(l.Start(heading), "the heading %.60q has the style %s, not %s", l.headingText(heading), found,
				style.want)
		}
	}
}

// hashLines calls visit for each line of prose that starts with hashes.
func (l *linter) hashLines(visit func(number int, line, text []byte)) {
	for number, span := range l.lines() {
		if line := l.masked(span); len(line) > 0 && line[0] == '#' && !l.is(number, inCode|inHTML|inMath) {
			line = bytes.TrimRight(line, " \t")
			visit(number, line, bytes.TrimLeft(line, "#"))
		}
	}
}

func missingSpace(l *linter) {
	l.hashLines(func(number int, line, text []byte) {
		first, _ := utf8.DecodeRune(text)
		const emojiSelector = '\uFE0F'
		if len(text) > 0 && indent(text) == 0 && text[len(text)-1] != '#' &&
			(first != emojiSelector || len(line)-len(text) > 1) &&
			(!l.harmOnly || l.meantAsHeading(number, len(line)-len(text), text)) {
			gap := l.Line(number).Start + len(line) - len(text)
			certain := l.meantAsHeading(number, len(line)-len(text), text) && unicode.IsGraphic(first) &&
				!unicode.IsSpace(first) && first != emojiSelector
			l.mendf(l.Line(number).Start, when(certain, replace(gap, gap, " ")),
				"%q has no space after the hashes, so it is printed as text, not as a heading", l.lineText(number))
		}
	})
}

// meantAsHeading tells a heading from a hashtag, an issue number or a colour.
func (l *linter) meantAsHeading(number, hashes int, text []byte) bool {
	first, _ := utf8.DecodeRune(text)
	if hashes > 1 {
		return hashes <= 6
	}
	if !l.separates(number-1) || bytes.Contains(text, []byte(" #")) || bytes.ContainsAny(text[len(text)-1:], ".,;>") {
		return false
	}
	return unicode.IsSpace(first) || unicode.IsLetter(first) && (!unicode.IsLower(first) || l.separates(number+1))
}

func missingSpaceClosed(l *linter) {
	l.hashLines(func(number int, line, text []byte) {
		inner := bytes.TrimRight(text, "#")
		if len(inner) == len(text) || bytes.ContainsRune(inner, '#') || bytes.HasSuffix(text, []byte(`\#`)) ||
			len(bytes.TrimSpace(inner)) == 0 {
			return
		}
		// "## Learn C#" renders as it is meant to.
		if indent(inner) == 0 || trailing(inner) == 0 && !l.harmOnly {
			start := l.Line(number).Start + len(line) - len(text)
			certain := indent(inner) == 0 && len(text)-len(inner) == len(line)-len(text) && len(line)-len(text) > 1
			l.mendf(l.Line(number).Start,
				when(certain, replace(start, start+len(inner), " "+string(bytes.TrimSpace(inner))+" ")),
				"%q lacks a space inside its hashes, so they are printed as text", l.lineText(number))
		}
	})
}

func extraSpace(style string) func(*linter) {
	return func(l *linter) {
		for heading := range each[*ast.Heading](l.document, ast.KindHeading) {
			line := l.rest(l.Start(heading))
			if heading.HasChildren() {
				line = bytes.TrimRight(line, " \t")
			}
			start, inner := l.Start(heading)+heading.Level, bytes.Trim(line, "#")
			end := start + len(inner)
			edits := slices.Concat(
				when(indent(inner) > 1, replace(start, start+indent(inner), " ")),
				when(style == atxClosed && trailing(inner) > 1, replace(end-trailing(inner), end, " ")),
			)
			if l.headingStyle(heading) == style && len(edits) > 0 {
				l.mendf(l.Start(heading), when(heading.HasChildren(), edits),
					"the heading %.60q has more than one space beside its hashes", l.headingText(heading))
			}
		}
	}
}

func indentedHeadings(l *linter) {
	for heading := range each[*ast.Heading](l.document, ast.KindHeading) {
		if start, excess := l.Start(heading), l.excessIndent(heading); excess > 0 {
			l.mendf(start, when(heading.Parent() == l.Root, replace(start-excess, start, "")),
				"the heading %.60q is indented", l.headingText(heading))
		}
	}
}

// excessIndent returns how far a block is indented within its container.
func (d *document) excessIndent(node ast.Node) int {
	lead := d.lead(node)
	spaces := trailing(lead)
	if spaces < len(lead) {
		if lead[len(lead)-spaces-1] != '>' {
			return 0 // The block follows a list marker.
		}
		spaces--
	}
	for parent := node.Parent(); parent != nil && parent.Kind() != ast.KindBlockquote; parent = parent.Parent() {
		if item, ok := parent.(*ast.ListItem); ok {
			spaces -= item.Offset
		} else if parent.Kind() != ast.KindList && parent.Kind() != ast.KindDocument {
			return 0
		}
	}
	return spaces
}

var entityOrEmoji = lazy.Regexp(`(?:&#?\w+;|:[\w+-]+:)$`)

func headingPunctuation(l *linter) {
	marks := l.params.text("punctuation", ".,;:!。，；：！")
	for heading := range each[*ast.Heading](l.document, ast.KindHeading) {
		span := l.headingSpan(heading)
		last, size := utf8.DecodeLastRune(l.masked(span))
		if size > 0 && strings.ContainsRune(marks, last) && !entityOrEmoji.Get().Match(l.masked(span)) {
			// After a space, the mark is part of the heading's anchor.
			text := bytes.TrimRight(l.masked(span), marks)
			previous, _ := utf8.DecodeLastRune(text)
			certain := (unicode.IsLetter(previous) || unicode.IsDigit(previous) || previous == '`' ||
				previous == ')') && page.GitHubSlug(marks) == ""
			l.mendf(span.End-size, when(certain, replace(span.Start+len(text), span.End, "")),
				"the heading %.60q ends in %q", l.headingText(heading), last)
		}
	}
}
