// Package winargs knows how Windows passes arguments. A program there gets one
// line of text, which its parent joins and which it splits itself, and the two
// often disagree about quotes.
package winargs

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

// Join makes a line as PowerShell does for cmd: it puts quotes around a word that
// has white space outside quotes of its own, and escapes nothing.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		for j, piece := range strings.Split(word, `"`) {
			if j%2 == 0 && strings.ContainsAny(piece, " \t") || word == "" {
				quoted[i] = `"` + word + `"`
			}
		}
	}
	return strings.Join(quoted, " ")
}

// Split reads a line as most programs do. A backslash is special only before a quote.
func Split(line string) (words []string) {
	var word strings.Builder
	started, inQuotes := false, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			count := len(line[i:]) - len(strings.TrimLeft(line[i:], `\`))
			if i += count - 1; !strings.HasPrefix(line[i+1:], `"`) {
				word.WriteString(strings.Repeat(`\`, count))
				break
			}
			if word.WriteString(strings.Repeat(`\`, count/2)); count%2 == 1 {
				word.WriteByte('"')
				i++
			}
		case c == '"' && inQuotes && strings.HasPrefix(line[i+1:], `"`):
			word.WriteByte('"')
			i++
		case c == '"':
			inQuotes = !inQuotes
		case (c == ' ' || c == '\t') && !inQuotes:
			if started {
				words = append(words, word.String())
			}
			word.Reset()
			started = false
			continue
		default:
			word.WriteByte(c)
		}
		started = true
	}
	if started {
		words = append(words, word.String())
	}
	return words
}

// IsName reports whether text between two percent signs is meant as a variable.
func IsName(text string) bool { return text != "" && !strings.ContainsAny(text, " \t\"\\/&|<>=,;") }

// Expand replaces each name between two delimiters, as in %NAME%, by its value.
func Expand(text string, delimiter byte, value func(name string) string) string {
	var expanded strings.Builder
	for {
		before, after, _ := strings.Cut(text, string(delimiter))
		name, rest, closed := strings.Cut(after, string(delimiter))
		if !closed {
			return expanded.String() + text
		}
		if variable, _, _ := strings.Cut(name, ":"); !IsName(variable) {
			expanded.WriteString(before + string(delimiter) + name)
			text = after[len(name):]
			continue
		}
		expanded.WriteString(before + value(name))
		text = rest
	}
}

// DecodeUTF16 returns the text of UTF-16 bytes, which are little-endian unless a
// byte order mark says otherwise.
func DecodeUTF16(data []byte) string {
	var order binary.ByteOrder = binary.LittleEndian
	if len(data) > 1 && data[0] == 0xFE && data[1] == 0xFF {
		order = binary.BigEndian
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return strings.TrimPrefix(string(utf16.Decode(units)), "\ufeff")
}
