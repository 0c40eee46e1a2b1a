package page

import (
	"bytes"
	"slices"
	"strings"
)

// filler stands for a shortcode tag, as Hugo puts a placeholder word in its place.
const filler = 'x'

// mask returns a copy of the source, of the same length, that holds only
// Markdown. Front matter, code inside shortcodes, and the tags of a pair that
// stand alone on their lines become blank. Other tags become one word.
func (p *Page) mask() []byte {
	masked := slices.Clip(bytes.Clone(p.Source))
	fill(masked[:p.BodyStart()], '\n')
	calls, inert := p.scanShortcodes()
	for _, span := range inert {
		fill(masked[span.Start:span.End], filler)
	}
	codeEnd := 0
	for _, call := range calls {
		switch {
		case !call.Paired():
			if call.Tag.Start >= codeEnd {
				fill(masked[call.Tag.Start:call.Tag.End], filler)
			}
		case call.HoldsCode():
			if call.Closing.End > codeEnd {
				p.maskPart(masked, Span{max(call.Tag.Start, codeEnd), call.Closing.End})
				codeEnd = call.Closing.End
			}
		case call.Tag.Start >= codeEnd:
			p.maskPart(masked, call.Tag)
			p.maskPart(masked, call.Closing)
		}
	}
	return masked
}

func (p *Page) maskPart(masked []byte, span Span) {
	before := bytes.TrimRight(p.Source[textStart(p.Source):span.Start], " \t")
	after := bytes.TrimLeft(p.Source[span.End:], " \t\r")
	with := byte(filler)
	if (len(before) == 0 || before[len(before)-1] == '\n') && (len(after) == 0 || after[0] == '\n') {
		with = ' '
	}
	fill(masked[span.Start:span.End], with)
}

func fill(text []byte, with byte) {
	for i := range text {
		text[i] = with
	}
}

// HoldsCode reports whether the call's name says that its inner text is code
// or data, as in highlight, code-toggle or an inline template.
func (s Shortcode) HoldsCode() bool {
	name := strings.ToLower(s.Name)
	if strings.HasSuffix(name, ".inline") {
		return true
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-_/", r) }) {
		switch word {
		case "highlight":
			return true
		case "code", "codeblock", "mermaid", "goat", "plantuml", "graphviz", "katex", "math", "latex", "chart",
			"echarts":
			return !s.Markdown
		}
	}
	return false
}
