package bash

import (
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// statements follows a list. What comes after a cd that fails runs in the old folder.
func (sh *Shell) statements(statements []*syntax.Stmt) {
	outer := sh.notLeft
	for _, statement := range statements {
		sh.notLeft = nil
		if sh.statement(statement); sh.notLeft != nil {
			sh.setAny(dirKey, sh.either(sh.values(dirKey), sh.notLeft))
		}
	}
	sh.notLeft = outer
}

func (sh *Shell) statement(statement *syntax.Stmt) {
	if sh.exited {
		return
	}
	sh.session.Nest(func() {
		runner := sh
		if statement.Background {
			runner = sh.subshell(sh.in, sh.out)
		}
		if len(statement.Redirs) > 0 {
			runner.redirected(statement)
		} else {
			runner.command(statement.Cmd)
		}
	})
}

func (sh *Shell) command(command syntax.Command) {
	switch node := command.(type) {
	case nil:
	case *syntax.CallExpr:
		sh.simple(node)
	case *syntax.DeclClause:
		sh.declare(node)
	case *syntax.BinaryCmd:
		sh.binary(node)
	case *syntax.Block:
		sh.statements(node.Stmts)
	case *syntax.Subshell:
		sh.subshell(sh.in, sh.out).statements(node.Stmts)
	case *syntax.IfClause:
		sh.ifClause(node)
	case *syntax.CaseClause:
		sh.caseClause(node)
	case *syntax.ForClause:
		sh.forClause(node)
	case *syntax.WhileClause:
		sh.whileClause(node)
	case *syntax.FuncDecl:
		if node.Name != nil {
			sh.define(node.Name.Value, node.Body)
		}
	case *syntax.TimeClause:
		if node.Stmt != nil {
			sh.statement(node.Stmt)
		}
	case *syntax.CoprocClause:
		sh.subshell(shell.NewStream(shell.Terminal, ""), sh.out).statement(node.Stmt)
	case *syntax.TestClause:
		sh.substitutions(node)
	case *syntax.ArithmCmd, *syntax.LetClause:
		sh.arithmetic(node)
	default:
		sh.host.Unparsed(fmt.Errorf("%s: unsupported construct", node.Pos()))
	}
}

// operands flattens a chain of one operator, so that length is not depth.
func operands(node *syntax.BinaryCmd) []*syntax.Stmt {
	same := func(op syntax.BinCmdOperator) bool {
		return op == node.Op || op >= syntax.Pipe && node.Op >= syntax.Pipe
	}
	chain := []*syntax.Stmt{node.Y}
	left := node.X
	for {
		inner, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || !same(inner.Op) || len(left.Redirs) > 0 || left.Negated {
			break
		}
		chain, left = append(chain, inner.Y), inner.X
	}
	chain = append(chain, left)
	slices.Reverse(chain)
	return chain
}

func (sh *Shell) binary(node *syntax.BinaryCmd) {
	chain := operands(node)
	switch node.Op {
	case syntax.AndStmt:
		sh.andChain(chain)
		sh.takeDefault(chain[0])
	case syntax.OrStmt:
		sh.orChain(chain)
	default:
		in := sh.in
		for _, statement := range chain[:len(chain)-1] {
			pipe := shell.NewStream(shell.Pipe, "")
			sh.subshell(in, pipe).statement(statement)
			in = pipe
		}
		sh.subshell(in, sh.out).statement(chain[len(chain)-1])
	}
}

// andChain follows a && b && c. The chain may stop after any test. Other
// commands are expected to succeed, so what follows the chain sees its cd and
// its new variables, but a variable that it overwrote may keep its old value.
func (sh *Shell) andChain(chain []*syntax.Stmt) {
	var stops []*state
	var first *state
	defer func(outer []shell.Step) { sh.after = outer }(sh.after)
	sh.after = slices.Clip(sh.after)
	for i, statement := range chain {
		sh.statement(statement)
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok && !statement.Negated {
			sh.after = append(sh.after, call)
		}
		if i == len(chain)-1 || sh.truth(statement) == no {
			break
		}
		if sh.truth(statement) == yes {
			continue
		}
		if isTest(statement) {
			stops = append(stops, sh.snapshot())
		} else if first == nil {
			first = sh.snapshot()
		}
	}
	if first != nil && sh.exited {
		sh.merge(first)
	} else if first != nil {
		for name, old := range first.variables {
			if name != dirKey && name != stackKey {
				sh.setAny(name, sh.either(sh.values(name), old.values))
			}
		}
	}
	for _, stop := range stops {
		sh.merge(stop)
	}
}

// orChain follows a || b || c. Each later part runs where the earlier ones
// failed, so it also sees the folder from before them.
func (sh *Shell) orChain(chain []*syntax.Stmt) {
	start := sh.values(dirKey)
	sh.out.Branch(func() { sh.statement(chain[0]) })
	if !carriesOn(chain[len(chain)-1]) {
		sh.notLeft = nil
	}
	for i, statement := range chain[1:] {
		if sh.truth(chain[i]) == yes {
			return
		}
		if i == 0 && sh.truth(chain[0]) == no {
			sh.statement(statement)
			continue
		}
		sh.maybe(func() {
			succeeded := sh.values(dirKey)
			failed := sh.either(start, succeeded)
			sh.setAny(dirKey, failed)
			sh.statement(statement)
			if slices.EqualFunc(sh.values(dirKey), failed, slices.Equal) {
				sh.setAny(dirKey, succeeded)
			}
		})
	}
}

// carriesOn reports whether the command after || only passes over a failure.
func carriesOn(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && slices.Contains([]string{"true", ":", "echo", "printf"}, call.Args[0].Lit())
}

// substitutions follows the commands inside an expression whose value does not
// matter.
func (sh *Shell) substitutions(expression syntax.Node) {
	syntax.Walk(expression, func(node syntax.Node) bool {
		word, ok := node.(*syntax.Word)
		if ok && word.Lit() == "" {
			sh.each(func(x *expander) { x.text(word) })
		}
		return !ok
	})
}

// arithmetic follows an arithmetic expression, and forgets what it assigns.
func (sh *Shell) arithmetic(expression syntax.Node) {
	sh.substitutions(expression)
	syntax.Walk(expression, func(node syntax.Node) bool {
		var target syntax.ArithmExpr
		switch node := node.(type) {
		case *syntax.UnaryArithm:
			target = node.X
		case *syntax.BinaryArithm:
			target = node.X
		case *syntax.Word:
			return false
		}
		if word, ok := target.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
			sh.forget(word.Lit())
		}
		return true
	})
}
