package policy

import (
	"context"
	"strconv"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
)

// Data returns the part of the data document at a path, or nil if there is none.
type Data func(path []string) ast.Value

// DataOf serves a document that is in memory.
func DataOf(document ast.Value) Data {
	return func(path []string) ast.Value { return Descend(document, path) }
}

// With returns the data with one more top-level key, which hides any of that name.
func (d Data) With(key string, value ast.Value) Data {
	return func(path []string) ast.Value {
		if len(path) > 0 && path[0] == key {
			return Descend(value, path[1:])
		}
		return d(path)
	}
}

// Descend follows a path within a value. It returns nil if the path leads nowhere.
func Descend(value ast.Value, path []string) ast.Value {
	for _, step := range path {
		var next *ast.Term
		switch v := value.(type) {
		case ast.Object:
			next = v.Get(ast.StringTerm(step))
		case *ast.Array:
			if i, err := strconv.Atoi(step); err == nil {
				next = v.Get(ast.InternedTerm(i))
			}
		}
		if next == nil {
			return nil
		}
		value = next.Value
	}
	return value
}

// store gives OPA the data. An evaluation only ever reads.
type store struct {
	storage.Store
	data Data
}

func (s store) Read(_ context.Context, _ storage.Transaction, path storage.Path) (any, error) {
	if value := s.data(path); value != nil {
		return value, nil
	}
	return nil, &storage.Error{Code: storage.NotFoundErr}
}
