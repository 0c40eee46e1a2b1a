package pack

import "github.com/open-policy-agent/opa/v1/ast"

// mayReadPrompt reports whether a compiled rule could read input.prompt or
// input.event, however it spells them. Only such rules are asked about prompts:
// one that objects to every tool but a few would otherwise stop what the person
// types. A rule that hands the whole input to a function may read anything.
func mayReadPrompt(rule *ast.Rule) (found bool) {
	aliases := map[ast.Value]bool{ast.InputRootDocument.Value: true}
	isInput := func(term *ast.Term) bool {
		if ref, ok := term.Value.(ast.Ref); ok && len(ref) == 1 {
			term = ref[0]
		}
		name, ok := term.Value.(ast.Var)
		return ok && aliases[name]
	}
	reads := func(key *ast.Term) {
		if steps, ok := key.Value.(*ast.Array); ok && steps.Len() > 0 {
			key = steps.Elem(0)
		}
		name, known := key.Value.(ast.String)
		found = found || !known || name == "prompt" || name == "event"
	}
	var visitor *ast.GenericVisitor
	visitor = ast.NewGenericVisitor(func(node any) (skip bool) {
		switch node := node.(type) {
		case *ast.Expr:
			if !node.IsCall() {
				return false
			}
			args := node.Operands()
			if node.IsEquality() && isInput(args[1]) {
				if name, ok := args[0].Value.(ast.Var); ok {
					aliases[name] = true
					return true
				}
			}
			if node.Operator().Equal(ast.ObjectGet.Ref()) && isInput(args[0]) {
				reads(args[1])
				visitor.Walk(ast.Args(args[2:]))
				return true
			}
		case *ast.Term:
			if ref, ok := node.Value.(ast.Ref); ok && len(ref) > 1 && isInput(ref[0]) {
				reads(ref[1])
				visitor.Walk(ast.Args(ref[2:]))
				return true
			}
			found = found || isInput(node)
		}
		return false
	})
	for ; rule != nil; rule = rule.Else {
		visitor.Walk(rule.Body)
		visitor.Walk(rule.Head)
	}
	return found
}
