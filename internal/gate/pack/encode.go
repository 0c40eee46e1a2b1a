package pack

import (
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
)

// unsupported is the panic of an encoder that meets Rego which the pack cannot
// hold. Such a rule is evaluated from its source.
type unsupported struct{ what any }

func (u unsupported) Error() string { return fmt.Sprintf("a pack cannot use %v", u.what) }

// definitions writes all the rules of one name, as OPA's own index lists them.
func (w *writer) definitions(all *ast.IndexResult) offset {
	return w.list(kindArray,
		w.bool(all.Kind == ast.MultiValue), w.bool(all.EarlyExit), w.bool(all.OnlyGroundRefs),
		w.rule(all.Default), writeList(w, kindArray, all.Rules, w.rule))
}

func (w *writer) rule(rule *ast.Rule) offset {
	if rule == nil {
		return w.list(kindAbsent)
	}
	head := rule.Head
	return w.list(kindArray,
		w.value(head.Ref()), w.terms(kindArray, head.Args), w.term(head.Key), w.term(head.Value),
		w.body(rule.Body), w.rule(rule.Else), w.bool(rule.Default))
}

func (w *writer) body(body ast.Body) offset { return writeList(w, kindArray, body, w.expr) }

func (w *writer) expr(expr *ast.Expr) offset {
	if len(expr.With) > 0 {
		panic(unsupported{expr})
	}
	var at offset
	switch terms := expr.Terms.(type) {
	case *ast.Term:
		at = w.term(terms)
	case []*ast.Term:
		at = w.terms(kindCall, terms)
	case *ast.Every:
		at = w.list(kindEvery, w.term(terms.Key), w.term(terms.Value), w.term(terms.Domain), w.body(terms.Body))
	default:
		panic(unsupported{expr})
	}
	if expr.Negated {
		return w.list(kindNot, at)
	}
	return at
}

func (w *writer) terms(k kind, terms []*ast.Term) offset { return writeList(w, k, terms, w.term) }

func (w *writer) term(term *ast.Term) offset {
	if term == nil {
		return w.list(kindAbsent)
	}
	return w.value(term.Value)
}

func (w *writer) value(value ast.Value) offset {
	switch v := value.(type) {
	case ast.Null:
		return w.list(kindNull)
	case ast.Boolean:
		return w.bool(bool(v))
	case ast.Number:
		return w.text(kindNumber, string(v))
	case ast.String:
		return w.text(kindString, string(v))
	case ast.Var:
		return w.text(kindVar, string(v))
	case ast.Ref:
		return w.terms(kindRef, v)
	case *ast.Array:
		var items []*ast.Term
		v.Foreach(func(item *ast.Term) { items = append(items, item) })
		return w.terms(kindArray, items)
	case ast.Set:
		return w.terms(kindSet, v.Slice())
	case ast.Object:
		var pairs []*ast.Term
		for _, key := range v.Keys() {
			pairs = append(pairs, key, v.Get(key))
		}
		return w.terms(kindObject, pairs)
	case *ast.ArrayComprehension:
		return w.list(kindArrayComprehension, w.body(v.Body), w.term(v.Term))
	case *ast.SetComprehension:
		return w.list(kindSetComprehension, w.body(v.Body), w.term(v.Term))
	case *ast.ObjectComprehension:
		return w.list(kindObjectComprehension, w.body(v.Body), w.term(v.Key), w.term(v.Value))
	default:
		panic(unsupported{value})
	}
}
