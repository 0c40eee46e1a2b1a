package pack

import "github.com/open-policy-agent/opa/v1/ast"

// mayReadPrompt reports whether a compiled rule could read input.prompt or
// input.event, however it spells them. Only such rules are asked about prompts:
// one that objects to every tool but a few would otherwise stop what the person
// types. A rule that hands the whole input to a function may read anything.
func mayReadPrompt(rule *ast.Rule) bool {
	reader := promptReader{aliases: map[ast.Var]bool{"input": true}}
	for ; rule != nil; rule = rule.Else {
		reader.walk(rule.Body)
		reader.walk(rule.Head)
	}
	return reader.found
}

type promptReader struct {
	// aliases has the variables that hold the whole input.
	aliases map[ast.Var]bool
	found   bool
}

func (r *promptReader) walk(node any) {
	ast.NewGenericVisitor(func(node any) (done bool) {
		switch node := node.(type) {
		case *ast.Expr:
			return node.IsCall() && r.call(node)
		case *ast.Term:
			if ref, ok := node.Value.(ast.Ref); ok && len(ref) > 1 && r.isInput(ref[0]) {
				r.read(ref[1], ref[2:])
				return true
			}
			r.found = r.found || r.isInput(node)
		}
		return false
	}).Walk(node)
}

// call follows an assignment of the input and object.get on it. It reports whether the call was one.
func (r *promptReader) call(expr *ast.Expr) bool {
	args := expr.Operands()
	if expr.IsEquality() && r.isInput(args[1]) {
		name, isVar := args[0].Value.(ast.Var)
		r.aliases[name] = isVar
		return isVar
	}
	if expr.Operator().Equal(ast.ObjectGet.Ref()) && r.isInput(args[0]) {
		r.read(args[1], args[2:])
		return true
	}
	return false
}

func (r *promptReader) isInput(term *ast.Term) bool {
	if ref, ok := term.Value.(ast.Ref); ok && len(ref) == 1 {
		term = ref[0]
	}
	name, ok := term.Value.(ast.Var)
	return ok && r.aliases[name]
}

// read notes that a key of the input, or a path of keys, is read. It goes on with the other terms.
func (r *promptReader) read(key *ast.Term, others []*ast.Term) {
	if steps, ok := key.Value.(*ast.Array); ok && steps.Len() > 0 {
		key = steps.Elem(0)
	}
	name, known := key.Value.(ast.String)
	r.found = r.found || !known || name == "prompt" || name == "event"
	r.walk(ast.Args(others))
}
