package syntax

import (
	"slices"
	"strings"
)

// The levels of binary operators, from the loosest.
const (
	logical = iota + 1
	bitwise
	comparing
	coalescing
	adding
	multiplying
	formatting
	ranging
)

// expression reads an expression. Among a method's arguments, commas make no lists.
func (p *parser) expression(lists bool) *Node {
	value := p.binary(logical, lists)
	if p.skip(); p.sees("??") || !p.accept("?") {
		return value
	}
	return p.nested(func() *Node {
		p.skipLines()
		yes := p.expression(false)
		p.expect(":")
		p.skipLines()
		return p.node(Ternary, "", value, yes, p.expression(lists))
	})
}

// binary reads operands joined by operators of a level or tighter.
func (p *parser) binary(loosest int, lists bool) *Node {
	parts := []*Node{p.list(lists)}
	for {
		p.skip()
		operator, length, level := p.operator()
		if level < loosest {
			break
		}
		p.at += length
		p.skipLines()
		parts = append(parts, p.node(Operator, operator), p.binary(level+1, lists))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return p.node(Binary, "", parts...)
}

// operator returns the binary operator that comes next. Its level is 0 if none does.
func (p *parser) operator() (operator string, length, level int) {
	if operator, length = p.dashed(); length > 0 && p.peek(length) != '=' {
		return operator, length, levelOf(operator)
	}
	switch c := p.peek(0); {
	case p.sees(".."):
		return "..", 2, ranging
	case p.sees("??") && p.peek(2) != '=':
		return "??", 2, coalescing
	case p.peek(1) == '=' || p.sees("*>"):
	case c == '+':
		return "+", 1, adding
	case c == '*' || c == '/' || c == '%':
		return string(c), 1, multiplying
	}
	return "", 0, 0
}

func levelOf(operator string) int {
	const comparisons = " eq ne gt ge lt le like notlike match notmatch replace contains notcontains in notin split "
	switch name := operator[1:]; name {
	case "":
		return adding
	case "and", "or", "xor":
		return logical
	case "band", "bor", "bxor":
		return bitwise
	case "f":
		return formatting
	case "is", "isnot", "as", "join", "shl", "shr":
		return comparing
	default:
		if strings.Contains(comparisons, " "+name+" ") ||
			(name[0] == 'c' || name[0] == 'i') && strings.Contains(comparisons, " "+name[1:]+" ") {
			return comparing
		}
	}
	return 0
}

func isUnary(operator string) bool {
	return slices.Contains([]string{"-not", "-bnot", "-join", "-split", "-csplit", "-isplit"}, operator)
}

func (p *parser) list(lists bool) *Node {
	first := p.unary()
	if p.skip(); !lists || !p.sees(",") {
		return first
	}
	list := p.node(List, "", first)
	for ; p.accept(","); p.skip() {
		p.skipLines()
		list.Children = append(list.Children, p.unary())
	}
	return list
}

func (p *parser) unary() *Node {
	operator, length := p.dashed()
	switch {
	case p.sees("["):
		return p.nested(p.cast)
	case p.sees("++") || p.sees("--"):
		operator, length = "++", 2
	case p.sees("!"):
		operator, length = "-not", 1
	case p.sees("+") || p.sees(","):
		operator, length = p.rest()[:1], 1
	case operator != "-" && !isUnary(operator):
		value := p.postfix(p.primary())
		if p.skip(); value.Kind != Number && (p.accept("++") || p.accept("--")) {
			return p.node(Unary, "++", value)
		}
		return value
	}
	p.at += length
	p.skipLines()
	return p.node(Unary, operator, p.nested(p.unary))
}

// cast reads a type or an attribute, and what it applies to.
func (p *parser) cast() *Node {
	name := p.typeName()
	if strings.HasSuffix(name, ")") { // An attribute.
		name += p.types()
		switch keyword := p.keyword(); keyword {
		case "param":
			p.name()
			return p.parameters(name)
		case "class", "enum":
			p.name()
			return p.afterKeyword(keyword)
		}
		return p.node(Cast, name, p.unary())
	}
	if p.sees("::") || p.sees(".") {
		return p.postfix(p.node(Type, name))
	}
	if p.skip(); p.startsExpression() && !p.sees(",") {
		return p.node(Cast, name, p.unary())
	}
	return p.node(Type, name)
}

// typeName reads brackets, and returns what is between them in lower case.
func (p *parser) typeName() string {
	start := p.at + 1
	for depth := 0; p.more(); {
		switch p.until("[]("); {
		case p.accept("["):
			depth++
		case p.sees("("):
			p.attributeArguments()
		case p.accept("]"):
			if depth--; depth == 0 {
				return strings.ToLower(strings.TrimSpace(p.source[start : p.at-1]))
			}
		}
	}
	p.unexpected()
	return ""
}

func (p *parser) attributeArguments() {
	p.expect("(")
	for p.skipLines(); !p.endsStatement(); p.skipLines() {
		if !p.accept(",") && !p.accept("=") && (p.numberLength() > 0 || p.name() == "") {
			p.nested(func() *Node { return p.expression(false) })
		}
	}
	p.expect(")")
}

func (p *parser) primary() *Node {
	r, _ := p.rune()
	next, _ := plainRune(p.source[min(p.at+1, len(p.source)):])
	switch {
	case r == '(':
		return p.condition()
	case p.sees("$("):
		p.at++
		return p.condition()
	case p.sees("@("):
		p.at++
		return p.node(Array, "", p.condition().Children...)
	case p.accept("@{"):
		return p.nested(p.table)
	case r == '{':
		return p.script()
	case r == '@' && (next == '"' || next == '\''):
		return p.hereString()
	case r == '"' || r == '\'':
		var t template
		p.quoted(&t)
		return t.finish(p, String)
	case r == '$':
		if variable := p.variable(); variable != nil {
			return variable
		}
	case p.numberLength() > 0:
		text := p.rest()[:p.numberLength()]
		p.at += len(text)
		return p.node(Number, text)
	case r >= 0x100000:
		return p.node(String, p.name())
	}
	p.unexpected()
	return &Node{}
}

func (p *parser) table() *Node {
	table := p.node(Table, "")
	for p.skipSeparators(); !p.endsStatement(); p.skipSeparators() {
		var key *Node
		if p.startsExpression() {
			key = p.unary()
		} else {
			key = p.node(String, p.name())
		}
		p.expect("=")
		p.skipLines()
		table.Children = append(table.Children, key, p.statement())
	}
	p.expect("}")
	return table
}

// postfix reads the members, calls and indexes that follow a value without a space.
func (p *parser) postfix(value *Node) *Node {
	for {
		if p.sees("?.") || p.sees("?[") {
			p.at++
		}
		switch {
		case p.accept("["):
			p.skipLines()
			value = p.node(Index, "", value, p.nested(func() *Node { return p.expression(true) }))
			p.expect("]")
		case p.sees("::"), p.sees(".") && !p.sees(".."):
			member := p.member(value)
			if member == nil {
				return value
			}
			value = member
		default:
			return value
		}
	}
}

// member returns nil if no name follows the dot, which is then part of a word.
func (p *parser) member(owner *Node) *Node {
	start, operator := p.at, "."
	if !p.accept(".") {
		p.at, operator = p.at+2, "::"
	}
	if owner.Kind != Variable || p.sees("\n") || p.sees("\r") {
		p.skipLines()
	}
	var name *Node
	if r, _ := p.rune(); strings.ContainsRune(`$("'{`, r) {
		name = p.primary()
	} else if name = p.node(String, p.name()); name.Text == "" {
		p.back(start)
		return nil
	}
	if end := strings.Index(p.rest()[:min(len(p.rest()), 80)], "]("); p.sees("[") && end > 0 &&
		nameIn(p.rest()[1:]) != "" && !isDigit(p.peek(1)) {
		p.typeName() // The type arguments of a generic method.
	}
	switch {
	case p.sees("("):
		return p.node(Call, operator, append([]*Node{owner, name}, p.arguments()...)...)
	case p.sees("{") && (strings.EqualFold(name.Text, "where") || strings.EqualFold(name.Text, "foreach")):
		return p.node(Call, operator, owner, name, p.script())
	}
	return p.node(Member, operator, owner, name)
}

// arguments reads the arguments of a method.
func (p *parser) arguments() (all []*Node) {
	p.expect("(")
	for p.skipLines(); !p.endsStatement(); p.skipLines() {
		all = append(all, p.nested(func() *Node { return p.expression(false) }))
		if p.skipLines(); !p.accept(",") {
			break
		}
	}
	p.expect(")")
	return all
}
