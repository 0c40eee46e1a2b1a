package syntax

import (
	"strings"
	"unicode"
)

// chain reads pipelines joined by && and ||.
func (p *parser) chain() *Node {
	all := []*Node{p.pipeline()}
	for p.skip(); p.accept("&&") || p.accept("||"); p.skip() {
		p.skipLines()
		all = append(all, p.pipeline())
	}
	last := all[len(all)-1].Kind
	if !p.accept("&") && !p.endsStatement() && last != Parameters && last != Assign && last != Block && last != Class {
		p.unexpected()
	}
	if len(all) == 1 {
		return all[0]
	}
	return p.node(Chain, "", all...)
}

// pipeline reads a pipeline, an assignment, or an expression on its own.
func (p *parser) pipeline() *Node {
	var stages []*Node
	if p.startsExpression() {
		first := p.expression(true)
		if assignment := p.assignment(first); assignment != nil {
			return assignment
		}
		if first = p.redirected(first); !p.acceptPipe() {
			return first
		}
		stages = append(stages, first)
	}
	for more := true; more; more = p.acceptPipe() {
		stages = append(stages, p.command())
	}
	return p.node(Pipeline, "", stages...)
}

func (p *parser) assignment(target *Node) *Node {
	p.skip()
	for _, operator := range [...]string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
		if p.accept(operator) {
			p.skipLines()
			return p.node(Assign, operator, target, p.statement())
		}
	}
	return nil
}

// acceptPipe passes over a |, which may start the next line.
func (p *parser) acceptPipe() bool {
	start := p.at
	if p.skipLines(); p.sees("||") || !p.accept("|") {
		p.back(start)
		return false
	}
	p.skipLines()
	return true
}

func (p *parser) startsExpression() bool {
	if operator, _ := p.dashed(); operator != "" {
		return operator == "-" || isUnary(operator)
	}
	if length := p.numberLength(); length > 0 {
		after := p.rest()[length:]
		return endsWord(after) || strings.HasPrefix(after, "..") || strings.ContainsAny(after[:1], "+-*/%]=#>")
	}
	r, _ := p.rune()
	return strings.ContainsRune(`$(@"'[{,!+`, r)
}

func (p *parser) redirected(expression *Node) *Node {
	children := []*Node{expression}
	for redirect := p.redirect(); redirect != nil; redirect = p.redirect() {
		children = append(children, redirect)
	}
	if len(children) == 1 {
		return expression
	}
	return p.node(Redirected, "", children...)
}

// redirect returns nil if no redirection comes next.
func (p *parser) redirect() *Node {
	p.skip()
	start := p.at
	if p.peek(1) == '>' && strings.IndexByte("123456*", p.peek(0)) >= 0 {
		p.at++
	}
	if !p.accept(">") {
		return nil
	}
	if p.accept("&1") || p.accept("&2") {
		return p.node(Redirect, p.source[start:p.at])
	}
	p.accept(">")
	operator := p.source[start:p.at]
	p.skip()
	return p.node(Redirect, operator, p.argument())
}

func (p *parser) command() *Node {
	command := p.node(Command, "")
	if p.sees("&") || p.sees(".") && strings.IndexByte(" \t$(\"'{", p.peek(1)) >= 0 {
		command.Text = p.rest()[:1]
		p.at++
		p.skip()
	} else if r, _ := p.rune(); strings.ContainsRune(`$("'{`, r) {
		p.fail("only the first part of a pipeline can be an expression")
	}
	command.Children = []*Node{p.argument()}
	for p.skip(); !p.endsStatement() && !p.sees("|") && !p.sees("&"); p.skip() {
		command.Children = append(command.Children, p.element())
	}
	return command
}

// element reads what follows the name of a command.
func (p *parser) element() *Node {
	if redirect := p.redirect(); redirect != nil {
		return redirect
	}
	if p.accept("--% ") {
		return p.node(Verbatim, p.until("\r\n|"))
	}
	if flag := p.flag(); flag != nil {
		return flag
	}
	return p.argumentList()
}

// flag returns nil if no flag comes next.
func (p *parser) flag() *Node {
	r, size := p.rune()
	after := p.rest()[size:]
	if first, _ := plainRune(after); r != '-' || !unicode.IsLetter(first) && first != '_' && first != '?' {
		return nil
	}
	length := len(after) - len(strings.TrimLeftFunc(after, func(r rune) bool {
		return isNamePart(r) || r == '-' || r == '?'
	}))
	hasValue := strings.HasPrefix(after[length:], ":")
	if !hasValue && (!endsWord(after[length:]) || strings.HasPrefix(after[length:], ",")) {
		return nil
	}
	flag := p.node(Flag, "-"+after[:length])
	if p.stopped {
		return flag
	}
	if p.at += size + length; p.accept(":") {
		p.skip()
		flag.Children = []*Node{p.argumentList()}
	}
	return flag
}

func (p *parser) argumentList() *Node {
	var elements []*Node
	if !p.sees(",") {
		elements = append(elements, p.argument())
	}
	if p.skip(); !p.sees(",") && len(elements) == 1 {
		return elements[0]
	}
	for ; p.accept(","); p.skip() {
		p.skipLines()
		elements = append(elements, p.argument())
	}
	return p.node(List, "", elements...)
}

// argument reads one value as a command takes it: text needs no quotes.
func (p *parser) argument() *Node {
	switch r, _ := p.rune(); {
	case r == '(' || r == '{' || r == '"' || r == '\'' || p.sees("$("),
		r == '@' && strings.IndexByte(`({"'`, p.peek(1)) >= 0:
		return p.postfix(p.primary())
	case r == '@':
		if name := nameIn(p.rest()[1:]); name != "" && endsWord(p.rest()[1+len(name):]) {
			p.at += 1 + len(name)
			return p.node(Splat, name)
		}
	case r == '$':
		start := p.at
		if variable := p.variable(); variable != nil {
			if extended := p.postfix(variable); extended != variable || endsWord(p.rest()) {
				return extended
			}
		}
		p.back(start)
	case r == '<' || endsWord(p.rest()):
		p.unexpected()
	}
	return p.word()
}
