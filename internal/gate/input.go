package gate

import (
	"reflect"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/gate/facts"
)

// inputTerm gives the facts to OPA as their JSON form would, without the cost
// of writing and reading that JSON.
func inputTerm(in *facts.Input) *ast.Term { return toTerm(reflect.ValueOf(in).Elem()) }

func toTerm(v reflect.Value) *ast.Term {
	switch v.Kind() {
	case reflect.String:
		return ast.StringTerm(v.String())
	case reflect.Bool:
		return ast.InternedTerm(v.Bool())
	case reflect.Int:
		return ast.InternedTerm(int(v.Int()))
	case reflect.Slice:
		if v.Len() == 0 {
			return ast.InternedEmptyArray
		}
		items := make([]*ast.Term, v.Len())
		for i := range items {
			items[i] = toTerm(v.Index(i))
		}
		return ast.ArrayTerm(items...)
	case reflect.Map:
		if v.Len() == 0 {
			return ast.InternedEmptyObject
		}
		pairs := make([][2]*ast.Term, 0, v.Len())
		for key, value := range v.Seq2() {
			pairs = append(pairs, ast.Item(toTerm(key), toTerm(value)))
		}
		return ast.ObjectTerm(pairs...)
	case reflect.Struct:
		keys := keysOf(v.Type())
		pairs := make([][2]*ast.Term, len(keys))
		for i, key := range keys {
			pairs[i] = ast.Item(key, toTerm(v.Field(i)))
		}
		return ast.ObjectTerm(pairs...)
	default:
		return ast.NewTerm(ast.MustInterfaceToValue(v.Interface()))
	}
}

var structKeys sync.Map

// keysOf returns the JSON names of a struct's fields.
func keysOf(t reflect.Type) []*ast.Term {
	cached, _ := structKeys.Load(t)
	if keys, ok := cached.([]*ast.Term); ok {
		return keys
	}
	var keys []*ast.Term
	for field := range t.Fields() {
		keys = append(keys, ast.StringTerm(field.Tag.Get("json")))
	}
	structKeys.Store(t, keys)
	return keys
}
