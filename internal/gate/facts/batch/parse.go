package batch

import (
	"errors"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

type kind int

// The kinds of node. Each comment gives the node's words, then its children.
const (
	simple    kind = iota // the command as written
	label                 // its name
	sequence              // commands joined by &, && or ||, or the lines of a block
	pipeline              // commands joined by |
	group                 // any redirections after the parentheses; a sequence
	condition             // the words of the test; what runs if it holds, and perhaps if not
	loop                  // the options, the variable and the set; the body
)

// node is a command whose variables are not yet expanded.
type node struct {
	kind     kind
	words    []string
	children []*node
}

type parser struct {
	session *shell.Session
	rest    string
	// depth counts the open parentheses.
	depth int
	err   error
}

// parse returns the lines of a script, up to any error.
func parse(session *shell.Session, code string) ([]*node, error) {
	if !session.Spend(1, len(code)) {
		return nil, nil
	}
	p := &parser{session: session, rest: strings.ReplaceAll(strings.TrimPrefix(code, "\ufeff"), "\r", "")}
	return p.lines(), p.err
}

func (p *parser) fail(message string) {
	if p.err == nil && p.session.Exceeded == "" {
		p.err = errors.New(message)
	}
	p.rest = ""
}

func (p *parser) skip(characters string) { p.rest = strings.TrimLeft(p.rest, characters) }

func (p *parser) accept(text string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, text)
	return ok
}

// acceptWord passes over a keyword in any letter case.
func (p *parser) acceptWord(word string) bool {
	p.skip(" \t")
	if len(p.rest) < len(word) || !strings.EqualFold(p.rest[:len(word)], word) {
		return false
	}
	after := p.rest[len(word):]
	if after != "" && strings.IndexByte(" \t\n(/", after[0]) < 0 {
		return false
	}
	p.rest = after
	return true
}

func (p *parser) restOfLine() (line string) {
	line, _, _ = strings.Cut(p.rest, "\n")
	p.rest = p.rest[len(line):]
	return line
}

func (p *parser) lines() (all []*node) {
	for p.skip(" \t\n@&,;"); p.rest != "" && (p.depth == 0 || p.rest[0] != ')'); p.skip(" \t\n@&,;") {
		switch {
		case p.accept(":"):
			if name := strings.Fields(p.restOfLine()); len(name) > 0 && name[0][0] != ':' {
				all = append(all, &node{kind: label, words: []string{strings.ToLower(name[0])}})
			}
		case p.accept(")"): // Outside a block, cmd ignores the line.
			p.restOfLine()
		default:
			all = append(all, p.sequence())
		}
	}
	return all
}

// sequence reads commands up to the end of the line or block.
func (p *parser) sequence() *node {
	all := &node{kind: sequence}
	for more := true; more; more = p.accept("&&") || p.accept("||") || p.accept("&") {
		stages := &node{kind: pipeline, children: []*node{p.command()}}
		for p.skip(" \t"); !strings.HasPrefix(p.rest, "||") && p.accept("|"); p.skip(" \t") {
			stages.children = append(stages.children, p.command())
		}
		all.children = append(all.children, stages)
	}
	return all
}

func (p *parser) command() (command *node) {
	p.session.Nest(func() {
		switch p.skip(" \t@,;"); {
		case p.accept("("):
			command = p.group()
		case p.acceptWord("rem"):
			p.restOfLine()
			command = &node{kind: sequence}
		case p.acceptWord("if"):
			command = p.condition()
		case p.acceptWord("for"):
			command = p.loop()
		default:
			command = &node{kind: simple, words: []string{p.until("&|", p.depth > 0)}}
		}
	})
	if command == nil {
		p.rest = ""
		return &node{kind: sequence}
	}
	return command
}

// until returns the text before the end of the line, or before one of some
// characters outside quotes. The & of 2>&1 does not count.
func (p *parser) until(characters string, orParenthesis bool) (text string) {
	end, inQuotes := 0, false
	for ; end < len(p.rest) && p.rest[end] != '\n'; end++ {
		switch c := p.rest[end]; {
		case c == '"':
			inQuotes = !inQuotes
		case inQuotes, c == '&' && end > 0 && (p.rest[end-1] == '>' || p.rest[end-1] == '<'):
		case c == '^':
			end++
		case strings.IndexByte(characters, c) >= 0, c == ')' && orParenthesis:
			text, p.rest = p.rest[:end], p.rest[end:]
			return text
		}
	}
	end = min(end, len(p.rest))
	text, p.rest = p.rest[:end], p.rest[end:]
	return text
}

func (p *parser) word(ends string) string {
	p.skip(" \t")
	return p.until(" \t"+ends, false)
}

func (p *parser) group() *node {
	p.depth++
	body := &node{kind: sequence, children: p.lines()}
	if p.depth--; !p.accept(")") {
		p.fail("a parenthesis of cmd is not closed")
	}
	redirections := ""
	if p.skip(" \t"); strings.ContainsAny(p.rest[:min(2, len(p.rest))], "<>") {
		redirections = p.until("&|", p.depth > 0)
	}
	return &node{kind: group, words: []string{redirections}, children: []*node{body}}
}

// condition gives its words as: "not" or "", an operand, the operator, an operand.
func (p *parser) condition() *node {
	words := []string{"", "", "", ""}
	if p.acceptWord("/i"); p.acceptWord("not") {
		words[0] = "not"
	}
	p.acceptWord("/i")
	switch words[1] = p.word("="); strings.ToLower(words[1]) {
	case "exist", "defined", "errorlevel", "cmdextversion":
		words[2] = strings.ToLower(words[1])
	default:
		if p.skip(" \t"); p.accept("==") {
			words[2] = "equ"
		} else {
			words[2] = strings.ToLower(p.word(""))
		}
	}
	if words[3] = p.word(""); words[3] == "" {
		p.fail("an if of cmd is not complete")
	}
	test := &node{kind: condition, words: words, children: []*node{p.sequence()}}
	if p.acceptWord("else") {
		test.children = append(test.children, p.sequence())
	}
	return test
}

func (p *parser) loop() *node {
	var options []string
	variable := p.word("")
	for ; variable != "" && !p.acceptWord("in"); variable = p.word("") {
		options = append(options, variable)
	}
	p.skip(" \t")
	opened, set := p.accept("("), p.until("", true)
	for p.accept("\n") {
		set += " " + p.until("", true)
	}
	if !opened || !p.accept(")") || !p.acceptWord("do") {
		p.fail("a for of cmd is not complete")
	}
	words := []string{strings.Join(options, " "), strings.TrimLeft(variable, "%"), set}
	return &node{kind: loop, words: words, children: []*node{p.sequence()}}
}
