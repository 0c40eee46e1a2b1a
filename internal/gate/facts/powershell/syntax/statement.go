package syntax

import "strings"

// statements reads up to a closing bracket or the end.
func (p *parser) statements() (all []*Node) {
	for p.skipSeparators(); !p.endsStatement(); p.skipSeparators() {
		if statement := p.statement(); !p.stopped {
			all = append(all, statement)
		}
	}
	return all
}

func (p *parser) block() *Node {
	p.expect("{")
	block := p.node(Block, "", p.statements()...)
	p.expect("}")
	return block
}

func (p *parser) script() *Node {
	p.skipLines()
	start := p.at
	script := p.block()
	if script.Kind = Script; !p.stopped {
		script.Text = p.source[start+1 : p.at-1]
	}
	return script
}

// condition reads statements in parentheses.
func (p *parser) condition() *Node {
	p.expect("(")
	group := p.node(Group, "", p.statements()...)
	p.expect(")")
	return group
}

func (p *parser) statement() *Node {
	return p.nested(func() *Node {
		if p.peek(0) == ':' && nameIn(p.rest()[1:]) != "" { // The label of a loop.
			p.at++
			p.name()
			p.skipLines()
		}
		start := p.at
		if keyword := p.keyword(); keyword != "" {
			p.name()
			if node := p.afterKeyword(keyword); node != nil {
				return node
			}
			p.back(start)
		}
		return p.chain()
	})
}

// afterKeyword reads the statement that a keyword starts. It returns nil if the
// word is the name of a command.
func (p *parser) afterKeyword(keyword string) *Node {
	switch keyword {
	case "if":
		return p.ifStatement()
	case "foreach":
		return p.forEach()
	case "for":
		return p.forStatement()
	case "while":
		return p.node(Loop, "", &Node{}, p.node(Block, "", p.discarded(p.condition()), p.block()))
	case "do":
		body := p.block()
		if !p.acceptKeyword("while") && !p.acceptKeyword("until") {
			p.unexpected()
		}
		return p.node(Loop, "", &Node{}, p.node(Block, "", body, p.discarded(p.condition())))
	case "switch":
		return p.switchStatement()
	case "try":
		return p.try()
	case "trap":
		p.types()
		return p.node(Try, "", &Node{}, &Node{}, p.block())
	case "function", "filter", "workflow":
		return p.function()
	case "class":
		return p.class()
	case "enum":
		p.until("}")
		p.expect("}")
		return &Node{}
	case "using":
		return p.using()
	case "return", "throw", "exit", "break", "continue":
		return p.jump(keyword)
	case "param":
		if p.skipLines(); p.sees("(") {
			return p.parameters("")
		}
	case "begin", "process", "end", "clean", "dynamicparam", "data":
		if p.skipLines(); p.sees("{") {
			return p.block()
		}
	}
	return nil
}

// discarded wraps an expression whose value is not output.
func (p *parser) discarded(node *Node) *Node { return p.node(Cast, "void", node) }

func (p *parser) jump(keyword string) *Node {
	jump := p.node(Jump, keyword)
	switch p.skip(); {
	case p.endsStatement():
	case keyword == "break" || keyword == "continue":
		p.argument() // The label.
	default:
		jump.Children = []*Node{p.chain()}
	}
	return jump
}

// using reads using module as a command of that name, and the other forms as nothing.
func (p *parser) using() *Node {
	p.skip()
	kind := strings.ToLower(p.name())
	p.skip()
	if name := p.argument(); kind == "module" {
		return p.node(Pipeline, "", p.node(Command, "", p.node(Word, "using module"), name))
	}
	return &Node{}
}

func (p *parser) ifStatement() *Node {
	node := p.node(If, "", p.condition(), p.block())
	for p.acceptKeyword("elseif") {
		node.Children = append(node.Children, p.condition(), p.block())
	}
	if p.acceptKeyword("else") {
		node.Children = append(node.Children, p.block())
	}
	return node
}

func (p *parser) forEach() *Node {
	if p.skipLines(); !p.accept("(") {
		return nil
	}
	p.skipLines()
	p.types()
	variable := p.primary()
	if p.skipLines(); variable.Kind != Variable || !strings.EqualFold(p.name(), "in") {
		p.fail("foreach needs a variable and in")
	}
	p.skipLines()
	collection := p.chain()
	p.expect(")")
	return p.node(ForEach, variable.Text, collection, p.block())
}

func (p *parser) forStatement() *Node {
	p.expect("(")
	parts := [3]*Node{{}, {}, {}}
	for i := range parts {
		if p.skipLines(); !p.endsStatement() {
			parts[i] = p.discarded(p.chain())
		}
		p.skip()
		p.accept(";")
	}
	p.expect(")")
	return p.node(Loop, "", parts[0], p.node(Block, "", parts[1], p.block(), parts[2]))
}

func (p *parser) switchStatement() *Node {
	node := p.node(Switch, "")
	for p.skipLines(); p.sees("-"); p.skipLines() {
		flag, length := p.dashed()
		p.at += length
		if node.Text += flag; Abbreviates(flag, "-file") {
			p.skip()
			read := p.node(Command, "", p.node(Word, "Get-Content"), p.argument())
			node.Children = []*Node{p.node(Pipeline, "", read)}
		}
	}
	if node.Children == nil {
		node.Children = []*Node{p.condition()}
	}
	p.expect("{")
	for p.skipSeparators(); !p.endsStatement(); p.skipSeparators() {
		node.Children = append(node.Children, p.argument(), p.block())
	}
	p.expect("}")
	return node
}

func (p *parser) try() *Node {
	node := p.node(Try, "", p.block(), &Node{})
	for p.acceptKeyword("catch") {
		p.types()
		node.Children = append(node.Children, p.block())
	}
	if p.acceptKeyword("finally") {
		node.Children[1] = p.block()
	} else if len(node.Children) == 2 {
		p.fail("try needs catch or finally")
	}
	return node
}

// types reads any types and attributes, and returns their text.
func (p *parser) types() string {
	var all strings.Builder
	for p.skipLines(); p.sees("["); p.skipLines() {
		all.WriteString("[" + p.typeName() + "]")
		p.skipLines()
		p.accept(",")
	}
	return all.String()
}

func (p *parser) function() *Node {
	p.skipLines()
	name := p.until(" \t\r\n({")
	return p.node(Function, name, p.body())
}

// body reads a script that may have its parameters before it.
func (p *parser) body() *Node {
	if p.skipLines(); !p.sees("(") {
		return p.script()
	}
	parameters := p.parameters("")
	if p.skipLines(); p.accept(":") { // A constructor calls that of its base class.
		p.skipLines()
		p.name()
		p.skip()
		p.arguments()
	}
	script := p.script()
	script.Children = append([]*Node{parameters}, script.Children...)
	return script
}

func (p *parser) parameters(attributes string) *Node {
	list := p.node(Parameters, attributes)
	p.expect("(")
	for p.skipLines(); !p.endsStatement(); p.skipLines() {
		list.Children = append(list.Children, p.parameter())
		if p.skipLines(); !p.accept(",") {
			break
		}
	}
	p.expect(")")
	return list
}

func (p *parser) parameter() *Node {
	attributes := p.node(Type, p.types())
	if !p.sees("$") {
		p.unexpected()
	}
	parameter := p.node(Parameter, p.primary().Text, attributes)
	if p.skipLines(); p.accept("=") {
		p.skipLines()
		parameter.Children = append(parameter.Children, p.expression(false))
	}
	return parameter
}

func (p *parser) class() *Node {
	class := p.node(Class, "")
	p.until("{")
	p.expect("{")
	for p.skipSeparators(); !p.endsStatement(); p.skipSeparators() {
		if p.types(); p.sees("$") {
			class.Children = append(class.Children, p.parameter().Children[1:]...)
			continue
		}
		switch strings.ToLower(p.name()) {
		case "":
			p.unexpected()
		case "static", "hidden":
		default:
			class.Children = append(class.Children, p.body())
		}
	}
	p.expect("}")
	return class
}

// Abbreviates reports whether a flag is the full one, or its start.
func Abbreviates(flag, full string) bool { return strings.HasPrefix(full, flag) }
