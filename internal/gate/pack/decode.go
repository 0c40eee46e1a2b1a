package pack

import "github.com/open-policy-agent/opa/v1/ast"

// The functions here are the inverses of those in encode.go.

func decodeDefinitions(n node, module *ast.Module) *ast.IndexResult {
	rule := func(n node) *ast.Rule { return decodeRule(n, module) }
	all := &ast.IndexResult{
		Kind:           ast.SingleValue,
		EarlyExit:      n.child(1).kind() == kindTrue,
		OnlyGroundRefs: n.child(2).kind() == kindTrue,
		Default:        rule(n.child(3)),
		Rules:          each(n.child(4), rule),
	}
	if n.child(0).kind() == kindTrue {
		all.Kind = ast.MultiValue
	}
	for _, first := range all.Rules {
		for next := first.Else; next != nil; next = next.Else {
			if all.Else == nil {
				all.Else = map[*ast.Rule][]*ast.Rule{}
			}
			all.Else[first] = append(all.Else[first], next)
		}
	}
	return all
}

func decodeRule(n node, module *ast.Module) *ast.Rule {
	if n.kind() == kindAbsent {
		return nil
	}
	return &ast.Rule{
		Module: module,
		Head: &ast.Head{
			Reference: each(n.child(0), decodeTerm),
			Args:      each(n.child(1), decodeTerm),
			Key:       decodeTerm(n.child(2)),
			Value:     decodeTerm(n.child(3)),
		},
		Body:    decodeBody(n.child(4)),
		Else:    decodeRule(n.child(5), module),
		Default: n.child(6).kind() == kindTrue,
	}
}

func decodeBody(n node) ast.Body { return ast.NewBody(each(n, decodeExpr)...) }

func decodeExpr(n node) *ast.Expr {
	switch n.kind() {
	case kindNot:
		expr := decodeExpr(n.child(0))
		expr.Negated = true
		return expr
	case kindCall:
		return &ast.Expr{Terms: each(n, decodeTerm)}
	case kindEvery:
		return &ast.Expr{Terms: &ast.Every{
			Key: decodeTerm(n.child(0)), Value: decodeTerm(n.child(1)),
			Domain: decodeTerm(n.child(2)), Body: decodeBody(n.child(3)),
		}}
	default:
		return &ast.Expr{Terms: decodeTerm(n)}
	}
}

func decodeTerm(n node) *ast.Term {
	switch n.kind() {
	case kindNull:
		return ast.NullTerm()
	case kindTrue, kindFalse:
		return ast.InternedTerm(n.kind() == kindTrue)
	case kindNumber:
		return ast.NewTerm(ast.Number(n.text()))
	case kindString:
		return ast.StringTerm(n.text())
	case kindVar:
		return ast.VarTerm(n.text())
	case kindRef:
		return ast.RefTerm(each(n, decodeTerm)...)
	case kindArray:
		return ast.ArrayTerm(each(n, decodeTerm)...)
	case kindSet:
		return ast.SetTerm(each(n, decodeTerm)...)
	case kindObject:
		pairs := make([][2]*ast.Term, n.len()/2)
		for i := range pairs {
			pairs[i] = ast.Item(decodeTerm(n.child(2*i)), decodeTerm(n.child(2*i+1)))
		}
		return ast.ObjectTerm(pairs...)
	case kindArrayComprehension:
		return ast.ArrayComprehensionTerm(decodeTerm(n.child(1)), decodeBody(n.child(0)))
	case kindSetComprehension:
		return ast.SetComprehensionTerm(decodeTerm(n.child(1)), decodeBody(n.child(0)))
	case kindObjectComprehension:
		return ast.ObjectComprehensionTerm(decodeTerm(n.child(1)), decodeTerm(n.child(2)), decodeBody(n.child(0)))
	default:
		return nil
	}
}
