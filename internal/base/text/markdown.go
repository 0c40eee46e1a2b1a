package text

import "strings"

// wordJoiner takes no room, but keeps a forge from seeing a mention, an issue
// reference or an address. Forges look for those after undoing escapes.
const wordJoiner = "&#8288;"

// Markdown returns s as one line of Markdown that renders as the text itself,
// at the start of a line, in a sentence or in a table cell. It holds no markup,
// HTML, link or mention.
func Markdown(s string) string {
	s = strings.TrimSpace(Line(s))
	var out strings.Builder
	for i, r := range s {
		if isMarkup(s, i) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		if startsLink(s, i) {
			out.WriteString(wordJoiner)
		}
	}
	return out.String()
}

// Code returns s as a one-line Markdown code span. In a table use [Cell].
func Code(s string) string {
	s = Line(s)
	fence := "`"
	for run := 0; run < len(s); run++ {
		ticks := len(s[run:]) - len(strings.TrimLeft(s[run:], "`"))
		if ticks >= len(fence) {
			fence = strings.Repeat("`", ticks+1)
		}
		run += ticks
	}
	if s == "" || len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}

// Cell is [Code] for a table cell. Renderers disagree on pipes within a code
// span, so text that holds one is escaped as plain text.
func Cell(s string) string {
	if strings.Contains(s, "|") {
		return Markdown(s)
	}
	return Code(s)
}

// isMarkup reports whether the byte at i could mean something to a renderer.
func isMarkup(s string, i int) bool {
	switch s[i] {
	case '\\', '`', '*', '[', ']', '<', '>', '&', '|', '~', '#', '$', '%', '=', '{':
		return true
	case '_':
		return !isAlphanumeric(s, i-1) || !isAlphanumeric(s, i+1)
	case '-', '+', ':':
		return i == 0
	case '.', ')':
		return i > 0 && strings.TrimLeft(s[:i], "0123456789") == ""
	}
	return false
}

// startsLink reports whether a forge would link what follows the byte at i.
func startsLink(s string, i int) bool {
	switch s[i] {
	case '@':
		return true
	case '#':
		return i+1 < len(s) && '0' <= s[i+1] && s[i+1] <= '9'
	case ':':
		return strings.HasPrefix(s[i:], "://")
	case '.':
		return i >= 3 && strings.EqualFold(s[i-3:i], "www")
	}
	return false
}

func isAlphanumeric(s string, i int) bool {
	if i < 0 || i >= len(s) {
		return false
	}
	lower := s[i] | 0x20
	return 'a' <= lower && lower <= 'z' || '0' <= s[i] && s[i] <= '9'
}
