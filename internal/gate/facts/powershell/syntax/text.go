package syntax

import (
	"strconv"
	"strings"
)

// template gathers the parts of a string.
type template struct {
	parts []*Node
	text  strings.Builder
}

func (t *template) add(p *parser, part *Node) {
	if t.text.Len() > 0 {
		t.parts = append(t.parts, p.node(String, t.text.String()))
		t.text.Reset()
	}
	if part != nil {
		t.parts = append(t.parts, part)
	}
}

// finish returns a Template or, for plain text, a node of the given kind.
func (t *template) finish(p *parser, kind Kind) *Node {
	if t.parts == nil {
		return p.node(kind, t.text.String())
	}
	t.add(p, nil)
	return p.node(Template, "", t.parts...)
}

// word reads an unquoted argument, which may have quotes and variables in it.
func (p *parser) word() *Node {
	var t template
	for !endsWord(p.rest()) && !p.sees("`\n") && !p.sees("`\r") {
		if r, _ := p.rune(); r == '"' || r == '\'' {
			p.quoted(&t)
		} else {
			p.expandable(&t)
		}
	}
	return t.finish(p, Word)
}

// quoted reads a string, in which a quote is written twice.
func (p *parser) quoted(t *template) {
	quote, size := p.rune()
	for p.at += size; p.more(); {
		r, size := p.rune()
		if r == quote {
			p.at += size
			if r, _ = p.rune(); r != quote {
				return
			}
		}
		switch {
		case r == quote || quote == '\'':
			p.copyRune(t)
		case p.sees("$("):
			t.add(p, p.nested(p.embedded))
		default:
			p.expandable(t)
		}
	}
	p.fail("a string has no closing %c", quote)
}

// embedded reads $( ) within a string. PowerShell finds its end by counting
// parentheses, and takes the string's escapes off the quotes before it parses it.
func (p *parser) embedded() *Node {
	var source strings.Builder
	p.at++
	for depth := 0; p.more() && (depth > 0 || source.Len() == 0); p.at++ {
		source.WriteString(p.until("()`\""))
		switch c := p.peek(0); {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case p.peek(1) == '"':
			p.at++
		}
		source.WriteByte(p.peek(0))
	}
	p.at = min(p.at, len(p.source))
	inner := &parser{source: source.String(), budget: p.budget}
	if !p.budget.Spend(0, source.Len()) {
		return nil
	}
	group := inner.condition()
	if inner.stopped || inner.more() {
		p.fail("$( ) in a string is not valid PowerShell")
	}
	return group
}

func (p *parser) copyRune(t *template) {
	_, size := p.rune()
	t.text.WriteString(p.rest()[:size])
	p.at += size
}

// expandable reads one character, escape, variable or subexpression.
func (p *parser) expandable(t *template) {
	switch {
	case p.accept("`"):
		p.escape(t)
	case p.sees("$("):
		t.add(p, p.primary())
	case p.sees("$"):
		if variable := p.variable(); variable != nil {
			t.add(p, variable)
			return
		}
		fallthrough
	default:
		p.copyRune(t)
	}
}

func (p *parser) escape(t *template) {
	if i := strings.IndexByte("0abefnrtv", p.peek(0)); i >= 0 {
		t.text.WriteByte("\x00\a\b\x1b\f\n\r\t\v"[i])
		p.at++
	} else if p.accept("u{") {
		code, _ := strconv.ParseUint(p.until("}"), 16, 20)
		t.text.WriteRune(rune(code))
		p.expect("}")
	} else {
		p.copyRune(t)
	}
}

// hereString reads the lines between @" and "@, or @' and '@.
func (p *parser) hereString() *Node {
	p.at++
	quote, size := p.rune()
	p.at += size
	if strings.TrimSpace(p.until("\r\n")) != "" {
		p.fail("a here-string must start on a new line")
	}
	var t template
	for first := true; p.more(); first = false {
		start := p.at
		if !p.accept("\r\n") && !p.accept("\n") && !p.accept("\r") {
			if quote == '"' {
				p.expandable(&t)
			} else {
				t.text.WriteString(p.until("\r\n"))
			}
			continue
		}
		if r, size := p.rune(); r == quote && p.peek(size) == '@' {
			p.at += size + 1
			return t.finish(p, String)
		}
		if !first {
			t.text.WriteString(p.source[start:p.at])
		}
	}
	p.fail("a here-string has no closing %c@ at the start of a line", quote)
	return &Node{}
}

// variable returns nil, and stays where it is, if the $ starts no variable.
func (p *parser) variable() *Node {
	if p.accept("${") {
		name := p.until("}")
		p.expect("}")
		return p.node(Variable, name)
	}
	start := p.at + 1
	if strings.IndexByte("$?^", p.peek(1)) >= 0 {
		p.at += 2
		return p.node(Variable, p.source[start:start+1])
	}
	if nameIn(p.source[start:]) == "" {
		return nil
	}
	p.at = start
	for more := true; more; {
		more = p.name() != "" || p.accept("?") || !p.sees("::") && p.accept(":")
	}
	name := p.source[start:p.at]
	if strings.Index(name, ":") == len(name)-1 {
		p.fail("the variable $%s has no name after its colon", name)
	}
	return p.node(Variable, name)
}
