// Package text makes text from files, commands and agents safe to show, and reads
// and writes text in the forms that gatepost uses throughout.
//
// What [Terminal], [Line] and [Markdown] return is valid UTF-8 that cannot move a
// cursor, reorder what the reader sees or hide characters. Nothing is dropped: a
// character that would act on the display is spelled out as a Go escape.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Terminal spells out control characters, bidirectional overrides and other
// invisible characters. It keeps tabs and line feeds, and turns CRLF into LF.
func Terminal(s string) string {
	return reveal(strings.ReplaceAll(s, "\r\n", "\n"), func(r rune) bool { return r != '\n' && r != '\t' && hidden(r) })
}

// Line is [Terminal] for text that must stay on one line. A line break shows
// as \n, so that two commands never read as one. A tab becomes a space.
func Line(s string) string {
	return reveal(strings.NewReplacer("\r\n", "\n", "\t", " ").Replace(s), hidden)
}

// Clip shortens s to at most maxBytes, at a character boundary. An ellipsis,
// which counts toward the limit, marks the cut. Clip before escaping, or an
// escape may be cut in two.
func Clip(s string, maxBytes int) string {
	if len(s) <= maxBytes {
		return s
	}
	mark := "…"
	if maxBytes < len(mark) {
		mark = ""
	}
	end := max(maxBytes-len(mark), 0)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + mark
}

// reveal escapes invalid bytes and the characters that escape selects.
func reveal(s string, escape func(rune) bool) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, escape) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case escape(r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// hidden reports whether r acts on the display in place of showing on it. The
// two joiners do not count, since Persian words and emoji are spelled with them.
func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == '\x7f'
	}
	return r != '\u200c' && r != '\u200d' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}
