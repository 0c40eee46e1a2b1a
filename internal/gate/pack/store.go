package pack

import (
	"context"
	"strconv"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
)

// SettingsRoot is the key of the data document that holds the [Settings].
const SettingsRoot = "gatepost_settings"

// Settings returns what the gates read as data.gatepost_settings.NAME, or nil
// if that is not set. It is called only when a gate asks.
type Settings func(name string) ast.Value

// store serves the pack's data and the settings. Evaluation only ever reads.
type store struct {
	storage.Store
	settings Settings
}

var (
	errNotFound = &storage.Error{Code: storage.NotFoundErr}
	tables      memo[int, ast.Value]
)

func (s *store) Read(_ context.Context, _ storage.Transaction, path storage.Path) (any, error) {
	if len(path) > 1 && path[0] == SettingsRoot {
		return descend(s.settings(path[1]), path[2:])
	}
	at, _ := part(partData)
	for ; len(path) > 0 && at.kind() == kindObject; path = path[1:] {
		var ok bool
		if at, ok = at.find(path[0]); !ok {
			return nil, errNotFound
		}
	}
	return descend(tables.get(at.at, func() ast.Value { return decodeTerm(at).Value }), path)
}

// descend follows the rest of a path within a decoded value.
func descend(value ast.Value, path storage.Path) (any, error) {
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
			return nil, errNotFound
		}
		value = next.Value
	}
	if value == nil {
		return nil, errNotFound
	}
	return value, nil
}
