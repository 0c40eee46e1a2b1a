package inline

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type tokenKind int

const (
	end tokenKind = iota
	name
	symbol
	lineEnd
	quoted  // a string
	command // a string that is run by the shell
	other   // a number or a regular expression
)

type token struct {
	kind tokenKind
	text string
	// pieces alternates a string's text with the code that is put into it.
	pieces []string
	// indent is that of the token's line.
	indent int
	// closer is the index of the bracket that closes this one.
	closer int
}

type lexer struct {
	language Language
	rest     string
	tokens   []token
	open     []int
	indent   int
}

func (r *run) lex(code string) []token {
	// A token takes about this much memory.
	const weight = 128
	l := &lexer{language: r.Language, rest: code}
	for paid := 0; l.rest != "" && r.host.Spend((len(l.tokens)-paid)*weight); l.next() {
		paid = len(l.tokens)
	}
	for _, t := range l.tokens {
		if t.kind == name {
			r.mentions[t.text]++
		}
	}
	for _, opener := range l.open {
		l.tokens[opener].closer = len(l.tokens)
	}
	return l.tokens
}

func (l *lexer) emit(kind tokenKind, length int) {
	l.tokens = append(l.tokens, token{kind: kind, text: l.rest[:length], indent: l.indent})
	l.rest = l.rest[length:]
}

func (l *lexer) next() {
	c := l.rest[0]
	switch {
	case c == ' ' || c == '\t' || c == '\r':
		l.rest = l.rest[1:]
	case strings.HasPrefix(l.rest, "\\\n"):
		l.rest = l.rest[2:]
	case c == '\n':
		l.newline()
	case l.comment():
	case c == '"' || c == '\'' || c == '`':
		l.quote("")
	case c >= '0' && c <= '9':
		l.emit(other, wordLength(l.rest))
	case wordLength(l.rest) > 0:
		l.word()
	case c == '/' && l.language != Python && l.language != PHP && l.expectsOperand():
		l.delimited(1)
		l.tokens = append(l.tokens, token{kind: other})
	case l.language == Perl && c == '<' && l.follows("unlink"):
		l.quoteLike(0, false)
	case l.language == Ruby && len(l.rest) > 2 && c == '%' && strings.IndexByte("xqQw", l.rest[1]) >= 0 &&
		wordLength(l.rest[2:]) == 0:
		l.quoteLike(2, l.rest[1] == 'x')
	default:
		l.symbol()
	}
}

func (l *lexer) newline() {
	if len(l.open) > 0 && l.language == Python {
		l.rest = l.rest[1:]
		return
	}
	l.emit(lineEnd, 1)
	code := strings.TrimLeft(l.rest, " \t")
	l.indent, l.rest = len(l.rest)-len(code), code
	if strings.HasPrefix(code, ".") && l.language != Python {
		l.tokens = l.tokens[:len(l.tokens)-1] // A chain of calls goes on.
	}
}

func (l *lexer) comment() bool {
	slashes := l.language == JavaScript || l.language == PHP || l.language == Go
	switch {
	case slashes && strings.HasPrefix(l.rest, "/*"):
		_, l.rest, _ = strings.Cut(l.rest[2:], "*/")
	case slashes && strings.HasPrefix(l.rest, "//"),
		l.rest[0] == '#' && (l.language != JavaScript || strings.HasPrefix(l.rest, "#!")):
		line, _, _ := strings.Cut(l.rest, "\n")
		l.rest = l.rest[len(line):]
	default:
		return false
	}
	return true
}

func wordLength(text string) (length int) {
	for length < len(text) {
		if c := text[length]; c != '_' && c != '$' && c < utf8.RuneSelf && (c < '0' || c > '9') &&
			(c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
		length++
	}
	return length
}

func (l *lexer) word() {
	length := wordLength(l.rest)
	word, after := l.rest[:length], l.rest[length:]
	delimited := l.language == Perl && after != "" && strings.IndexByte(`/{(|#!,:~[`, after[0]) >= 0 &&
		!l.follows("->", "-")
	switch {
	case l.language == Python && length <= 2 && strings.Trim(word, "rRbBfFuU") == "" &&
		(strings.HasPrefix(after, `"`) || strings.HasPrefix(after, "'")):
		l.rest = after
		l.quote(strings.ToLower(word))
	case delimited && (word == "s" || word == "tr" || word == "y"):
		l.rest = after
		l.delimited(2)
		l.tokens = append(l.tokens, token{kind: other})
	case delimited && slices.Contains([]string{"m", "qr", "q", "qq", "qw", "qx"}, word):
		l.quoteLike(length, word == "qx")
	default:
		l.emit(name, length)
	}
}

func (l *lexer) follows(texts ...string) bool {
	return len(l.tokens) > 0 && slices.Contains(texts, l.tokens[len(l.tokens)-1].text)
}

// expectsOperand tells the slash of a regular expression from a division.
func (l *lexer) expectsOperand() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	return last.kind == lineEnd || last.kind == symbol && !l.follows(")", "]") ||
		l.follows("if", "unless", "while", "return", "and", "or", "not", "split", "when")
}

// delimited passes over parts between delimiters, as in s/a/b/, and returns the
// first.
func (l *lexer) delimited(parts int) (first string) {
	opener := l.rest[0]
	closer := opener
	if i := strings.IndexByte("([{<", opener); i >= 0 {
		closer = ")]}>"[i]
	}
	start, i, inClass := 1, 1, false
	for found := 0; i < len(l.rest) && found < parts && (l.rest[i] != '\n' || closer != '/'); i++ {
		switch c := l.rest[i]; {
		case c == '\\':
			i++
		case l.language == JavaScript && (c == '[' || c == ']'):
			inClass = c == '['
		case c == closer && !inClass:
			if found++; found == 1 {
				first = l.rest[start:i]
			}
		}
	}
	l.rest = l.rest[min(i, len(l.rest)):]
	return first
}

func (l *lexer) quoteLike(prefix int, isCommand bool) {
	l.rest = l.rest[prefix:]
	t := token{kind: quoted, pieces: []string{l.delimited(1)}, indent: l.indent}
	if isCommand {
		t.kind = command
	}
	l.tokens = append(l.tokens, t)
}

func (l *lexer) symbol() {
	for _, long := range [...]string{"===", "!==", "...", "..", "=>", "->", "::", "==", "!=", "<=", ">=", "&&", "||",
		"??", "?.", "+=", ">>", "=~", ":="} {
		if strings.HasPrefix(l.rest, long) {
			l.emit(symbol, len(long))
			return
		}
	}
	switch l.rest[0] {
	case '(', '[', '{':
		l.open = append(l.open, len(l.tokens))
	case ')', ']', '}':
		if last := len(l.open) - 1; last >= 0 {
			l.tokens[l.open[last]].closer, l.open = len(l.tokens), l.open[:last]
		}
	}
	l.emit(symbol, 1)
}

// quote reads a string literal. The prefix is Python's, such as rb.
func (l *lexer) quote(prefix string) {
	quote := l.rest[:1]
	if triple := strings.Repeat(quote, 3); l.language == Python && strings.HasPrefix(l.rest, triple) {
		quote = triple
	}
	t := token{kind: quoted, indent: l.indent}
	if quote == "`" && l.language == Go {
		text, rest, _ := strings.Cut(l.rest[1:], quote)
		t.pieces, l.rest = []string{text}, rest
		l.tokens = append(l.tokens, t)
		return
	}
	if quote == "`" && l.language != JavaScript || quote == "`" && l.follows("$") {
		t.kind = command
	}
	l.rest = l.rest[len(quote):]
	var text strings.Builder
	for l.rest != "" && !strings.HasPrefix(l.rest, quote) {
		if code, length := l.interpolation(quote, prefix); length > 0 {
			t.pieces, l.rest = append(t.pieces, text.String(), code), l.rest[length:]
			text.Reset()
			continue
		}
		piece, length := l.rest[:1], 1
		switch {
		case piece == `\` && len(l.rest) > 1 && strings.Contains(prefix, "r"):
			piece, length = l.rest[:2], 2
		case piece == `\` && len(l.rest) > 1:
			piece, length = escape(l.rest)
		case strings.Contains(prefix, "f") && strings.HasPrefix(l.rest, "{{"):
			length = 2
		}
		text.WriteString(piece)
		l.rest = l.rest[length:]
	}
	t.pieces, l.rest = append(t.pieces, text.String()), strings.TrimPrefix(l.rest, quote)
	l.tokens = append(l.tokens, t)
}

// interpolation returns the code that a string embeds here, and its length.
func (l *lexer) interpolation(quote, prefix string) (code string, length int) {
	opener := ""
	switch {
	case l.language == Python && strings.Contains(prefix, "f") && !strings.HasPrefix(l.rest, "{{"):
		opener = "{"
	case l.language == JavaScript && quote == "`":
		opener = "${"
	case l.language == Ruby && quote != "'":
		opener = "#{"
	case (l.language == Perl || l.language == PHP) && quote != "'" && l.rest[0] == '$' && wordLength(l.rest) > 1:
		if length = wordLength(l.rest); strings.HasPrefix(l.rest, "$ENV{") {
			length += 1 + wordLength(l.rest[length+1:])
			length = min(length+1, len(l.rest))
		}
		return l.rest[:length], length
	}
	if opener == "" || !strings.HasPrefix(l.rest, opener) {
		return "", 0
	}
	depth := 1
	for length = len(opener); length < len(l.rest) && depth > 0; length++ {
		depth += strings.Count(l.rest[length:length+1], "{") - strings.Count(l.rest[length:length+1], "}")
	}
	return strings.TrimSuffix(l.rest[len(opener):length], "}"), length
}

// escape decodes the backslash sequence that text starts with.
func escape(text string) (decoded string, length int) {
	if strings.IndexByte(`"'$`+"`", text[1]) >= 0 {
		return text[1:2], 2
	}
	if r, _, tail, err := strconv.UnquoteChar(text, 0); err == nil {
		return string(r), len(text) - len(tail)
	}
	return text[:2], 2
}
