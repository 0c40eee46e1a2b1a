package bash

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// substitute follows a command, process or arithmetic substitution.
func (x *expander) substitute(part syntax.WordPart) string {
	outputs, done := x.outputs[part]
	if !done {
		outputs = x.follow(part)
		if x.outputs == nil {
			x.outputs = map[syntax.Node][]string{}
		}
		x.outputs[part] = outputs
	}
	return outputs[x.choose(part, len(outputs))]
}

// follow returns the texts that a substitution could give.
func (x *expander) follow(part syntax.WordPart) []string {
	switch node := part.(type) {
	case *syntax.CmdSubst:
		out := shell.NewStream(shell.Capture, "")
		if len(node.Stmts) == 1 && node.Stmts[0].Cmd == nil && len(node.Stmts[0].Redirs) == 1 &&
			node.Stmts[0].Redirs[0].Op == syntax.RdrIn {
			out = x.input(node.Stmts[0].Redirs[0])
		} else {
			x.subshell(x.in, out).statements(node.Stmts)
		}
		return out.Possibilities()
	case *syntax.ProcSubst:
		pipe := shell.NewStream(shell.Pipe, "")
		if node.Op == syntax.CmdOut {
			x.subshell(shell.NewStream(shell.Pipe, x.session.Derive("$(…)", x.in.Text())), x.out).statements(node.Stmts)
		} else {
			x.subshell(x.in, pipe).statements(node.Stmts)
		}
		part := x.session.Sources(pipe.Text())
		return []string{x.session.NewUnknown(shell.Unknown{Spelling: "<(…)", Producers: part.Producers, Pipe: pipe})}
	case *syntax.ArithmExp:
		if node.X != nil {
			x.arithmetic(node.X)
		}
	}
	return []string{x.session.NewUnknown(shell.Unknown{Spelling: "$((…))", Relative: true})}
}
