package shell

import "mvdan.cc/sh/v3/syntax"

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
		out := NewStream(Capture, "")
		if len(node.Stmts) == 1 && node.Stmts[0].Cmd == nil && len(node.Stmts[0].Redirs) == 1 && node.Stmts[0].Redirs[0].Op == syntax.RdrIn {
			out = x.input(node.Stmts[0].Redirs[0])
		} else {
			x.subshell(x.in, out).statements(node.Stmts)
		}
		return out.possibilities()
	case *syntax.ProcSubst:
		pipe := NewStream(Pipe, "")
		if node.Op == syntax.CmdOut {
			x.subshell(NewStream(Pipe, x.session.Derive("$(…)", x.in.Text())), x.out).statements(node.Stmts)
		} else {
			x.subshell(x.in, pipe).statements(node.Stmts)
		}
		hole := x.session.Sources(pipe.Text())
		return []string{x.session.Hole(Hole{Spelling: "<(…)", Producers: hole.Producers, Pipe: pipe})}
	case *syntax.ArithmExp:
		if node.X != nil {
			x.arithmetic(node.X)
		}
	}
	return []string{x.session.Hole(Hole{Spelling: "$((…))", Relative: true})}
}
