// Package syntax parses PowerShell into a tree. It accepts the language of both
// Windows PowerShell 5.1 and PowerShell 7, and keeps only what decides which
// commands run and with which arguments.
package syntax

import (
	"fmt"
	"strings"
)

// Kind is a kind of node.
type Kind int

// The kinds of node. Each comment gives the node's text, then its children.
const (
	Block      Kind = iota // statements
	Script                 // the source between the braces; statements
	Parameters             // the attributes before it, in lower case; each Parameter
	Parameter              // its name; a Type with all its attributes, and perhaps its default
	Function               // its name; a Script
	Class                  // the Script of each method, and the value of each property
	If                     // pairs of a condition and a Block, and perhaps a last Block
	Loop                   // the statement before the loop, and a Block of all that repeats
	ForEach                // the variable; the collection and a Block
	Switch                 // its flags; the subject, then pairs of a pattern and a Block
	Try                    // the Block to try, the Block that always follows, and each handler
	Jump                   // return, throw, exit, break or continue; perhaps a value
	Chain                  // pipelines joined by && or ||
	Pipeline               // each Command; the first may be an expression or Redirected
	Command                // "", & or a dot; the name, then each argument, Flag and Redirect
	Flag                   // the flag with its dash; the value after a colon, if any
	Redirect               // the operator, such as 2>> or 2>&1; the file, if any
	Redirected             // an expression, then each Redirect
	Verbatim               // what follows --%
	Assign                 // the operator; the target and the value
	Word                   // an argument without quotes or variables
	String                 // its value
	Number                 // as written
	Template               // the parts of a string that has variables in it
	Variable               // its name, with any scope or drive
	Splat                  // the variable's name
	List                   // elements joined by commas
	Array                  // the statements of @( )
	Group                  // the statements of ( ) or $( )
	Table                  // pairs of a key and a value
	Type                   // what is between the brackets, in lower case
	Cast                   // the type; the value
	Member                 // a dot or ::; the owner and the name
	Call                   // a dot or ::; the owner, the name and the arguments
	Index                  // the owner and the index
	Unary                  // the operator, in lower case; the operand
	Binary                 // operands with an Operator between each two, applied from the left
	Operator               // in lower case
	Ternary                // the condition and both values
)

// Node is one part of a script.
type Node struct {
	Kind     Kind
	Text     string
	Children []*Node
}

// Budget bounds the work of parsing.
type Budget interface {
	// Spend accounts for work, and reports whether more may be done.
	Spend(steps, bytes int) bool
	// Nest does work one level deeper, unless a limit was passed.
	Nest(work func())
}

// nodeBytes is about the memory that a node takes.
const nodeBytes = 64

type parser struct {
	source string
	at     int
	budget Budget
	err    error
	// stopped is set after an error, and once the budget is spent.
	stopped bool
}

// Parse returns a [Script]. After an error, it holds the statements before it.
// Once the budget is spent, it is cut short without an error.
func Parse(source string, budget Budget) (*Node, error) {
	p := &parser{source: strings.TrimLeft(source, "\ufeff"), budget: budget}
	script := &Node{Kind: Script, Text: p.source}
	if budget.Spend(1, len(source)) {
		script.Children = p.statements()
	}
	if p.at < len(p.source) {
		p.unexpected()
	}
	return script, p.err
}

func (p *parser) node(kind Kind, text string, children ...*Node) *Node {
	if !p.budget.Spend(0, nodeBytes) {
		p.stop()
	}
	return &Node{Kind: kind, Text: text, Children: children}
}

// nested parses something that can hold more of its own kind.
func (p *parser) nested(parse func() *Node) (node *Node) {
	if p.budget.Nest(func() { node = parse() }); node == nil {
		p.stop()
		return &Node{}
	}
	return node
}

func (p *parser) stop() { p.stopped, p.at = true, len(p.source) }

func (p *parser) fail(format string, args ...any) {
	if !p.stopped && p.budget.Spend(0, 0) {
		before := p.source[:p.at]
		line, column := strings.Count(before, "\n")+1, len(before)-strings.LastIndexByte(before, '\n')
		p.err = fmt.Errorf("%d:%d: %s", line, column, fmt.Sprintf(format, args...))
	}
	p.stop()
}

func (p *parser) unexpected() {
	if p.at == len(p.source) {
		p.fail("the PowerShell text ends too early")
		return
	}
	r, _ := p.rune()
	p.fail("PowerShell does not expect %q here", r)
}
