package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func (p *parser) rest() string { return p.source[p.at:] }

func (p *parser) more() bool { return p.at < len(p.source) }

// peek returns a byte ahead, or 0 past the end.
func (p *parser) peek(ahead int) byte {
	if p.at+ahead < len(p.source) {
		return p.source[p.at+ahead]
	}
	return 0
}

func (p *parser) rune() (rune, int) { return plainRune(p.rest()) }

// plainRune returns the first character of text and its length. The typographic
// quotes, dashes and spaces that PowerShell accepts are given as the plain ones.
func plainRune(text string) (rune, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case size == 0:
		return 0, 0
	case r >= '‘' && r <= '‛':
		return '\'', size
	case r >= '“' && r <= '„':
		return '"', size
	case r >= '–' && r <= '―':
		return '-', size
	case r == '\r':
		return '\n', size
	case r != '\n' && (unicode.IsSpace(r) || r == 0):
		return ' ', size
	}
	return r, size
}

func (p *parser) sees(text string) bool { return strings.HasPrefix(p.rest(), text) }

func (p *parser) accept(text string) bool {
	ok := p.sees(text)
	if ok {
		p.at += len(text)
	}
	return ok
}

// expect passes over white space and the text, which must come next.
func (p *parser) expect(text string) {
	if p.skipLines(); !p.accept(text) {
		p.unexpected()
	}
}

// skip passes over white space and comments within a line.
func (p *parser) skip() {
	for p.more() {
		switch r, size := p.rune(); {
		case r == ' ':
			p.at += size
		case p.accept("`\r\n"), p.accept("`\n"), p.accept("`\r"), p.accept("` "), p.accept("`\t"):
		case r == '#':
			p.until("\r\n")
		case p.accept("<#"):
			end := strings.Index(p.rest(), "#>")
			if end < 0 {
				p.fail("a comment is not closed")
				return
			}
			p.at += end + 2
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	for p.skip(); p.accept("\n") || p.accept("\r"); {
		p.skip()
	}
}

// skipSeparators passes over what may stand between statements.
func (p *parser) skipSeparators() {
	for p.skipLines(); p.accept(";"); {
		p.skipLines()
	}
}

// until returns the text before the next of some characters.
func (p *parser) until(characters string) string {
	text := p.rest()
	if end := strings.IndexAny(text, characters); end >= 0 {
		text = text[:end]
	}
	p.at += len(text)
	return text
}

// isNamePart also takes private characters, which stand for unknown text.
func isNamePart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= 0x100000
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// nameIn returns the name that text starts with.
func nameIn(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return !isNamePart(r) }); end >= 0 {
		return text[:end]
	}
	return text
}

func (p *parser) name() string {
	name := nameIn(p.rest())
	p.at += len(name)
	return name
}

// endsWord reports whether an unquoted word ends before text.
func endsWord(text string) bool {
	r, size := plainRune(text)
	return size == 0 || strings.ContainsRune(" \n&(),;{|}", r)
}

func (p *parser) endsStatement() bool {
	return !p.more() || strings.IndexByte("\r\n;)}", p.peek(0)) >= 0
}

// keyword returns the next word in lower case, if it could be a keyword.
func (p *parser) keyword() string {
	if name := nameIn(p.rest()); endsWord(p.rest()[len(name):]) {
		return strings.ToLower(name)
	}
	return ""
}

// acceptKeyword passes over a keyword, which may be on a later line.
func (p *parser) acceptKeyword(keyword string) bool {
	start := p.at
	if p.skipLines(); p.keyword() == keyword {
		p.name()
		return true
	}
	p.back(start)
	return false
}

// back returns to an earlier place after looking ahead.
func (p *parser) back(at int) {
	if !p.budget.Spend(0, p.at-at) {
		p.stop()
	}
	if !p.stopped {
		p.at = at
	}
}

// dashed returns the word after a dash in lower case, such as -not, and its length.
func (p *parser) dashed() (string, int) {
	r, size := p.rune()
	if r != '-' {
		return "", 0
	}
	after := p.rest()[size:]
	letters := len(after) - len(strings.TrimLeftFunc(after, unicode.IsLetter))
	return "-" + strings.ToLower(after[:letters]), size + letters
}

// numberLength returns the length of the number that comes next, or 0.
func (p *parser) numberLength() int {
	length, digits := 0, "0123456789"
	if p.peek(0) == '0' && (p.peek(1)|0x20 == 'x' || p.peek(1)|0x20 == 'b') {
		length, digits = 2, "0123456789abcdefABCDEF"
	}
	span := func() { length = len(p.rest()) - len(strings.TrimLeft(p.rest()[length:], digits)) }
	if span(); p.peek(length) == '.' && isDigit(p.peek(length+1)) {
		length++
		span()
	}
	if length == 0 {
		return 0
	}
	if next := p.peek(length + 1); p.peek(length)|0x20 == 'e' && (isDigit(next) || next == '-' || next == '+') {
		length += 2
		span()
	}
	suffix := nameIn(p.rest()[length:])
	switch strings.TrimLeft(strings.ToLower(suffix), "ulsynd") {
	case "", "kb", "mb", "gb", "tb", "pb":
		return length + len(suffix)
	}
	return 0
}
