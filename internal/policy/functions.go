package policy

import (
	"context"
	"io/fs"
	"path"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/builtins"
	"github.com/open-policy-agent/opa/v1/types"
)

// Parsing gives a set Conftest's parse_config functions.
type Parsing struct {
	// Parse reads content in a format or, if that is empty, in the one that its name suggests.
	Parse func(ctx context.Context, name, format string, content []byte) (any, error)
	// Files is where the functions that name files find them. Only tests have it.
	Files fs.FS
}

// Functions returns the builtins by name. There are none without Parse.
func (p Parsing) Functions() map[string]*topdown.Builtin {
	if p.Parse == nil {
		return nil
	}
	all := map[string]*topdown.Builtin{}
	add := func(name string, compute func(topdown.BuiltinContext, []*ast.Term) (any, error), args ...types.Type) {
		all[name] = &topdown.Builtin{
			Decl: &ast.Builtin{Name: name, Decl: types.NewFunction(args, types.A)},
			Func: func(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
				result, err := compute(call, operands)
				var value ast.Value
				if err == nil {
					value, err = ast.InterfaceToValue(result)
				}
				if err != nil {
					message := name + ": " + err.Error()
					return &topdown.Error{Code: topdown.BuiltinErr, Location: call.Location, Message: message}
				}
				return yield(ast.NewTerm(value))
			},
		}
	}
	add("parse_config", p.parseText, types.S, types.S)
	if p.Files != nil {
		add("parse_config_file", p.parseFile, types.S)
		add("parse_combined_config_files", p.parseFiles, types.NewArray(nil, types.S))
	}
	return all
}

func (p Parsing) parseText(call topdown.BuiltinContext, operands []*ast.Term) (any, error) {
	format, err := builtins.StringOperand(operands[0].Value, 1)
	if err != nil {
		return nil, err
	}
	text, err := builtins.StringOperand(operands[1].Value, 2)
	if err != nil {
		return nil, err
	}
	return p.Parse(call.Context, "text", string(format), []byte(text))
}

// parseFile takes a name from the folder of the Rego that calls it.
func (p Parsing) parseFile(call topdown.BuiltinContext, operands []*ast.Term) (any, error) {
	written, err := builtins.StringOperand(operands[0].Value, 1)
	if err != nil {
		return nil, err
	}
	name := path.Join(path.Dir(call.Location.File), string(written))
	content, err := fs.ReadFile(p.Files, name)
	if err != nil {
		return nil, err
	}
	return p.Parse(call.Context, name, "", content)
}

func (p Parsing) parseFiles(call topdown.BuiltinContext, operands []*ast.Term) (any, error) {
	names, err := builtins.StringSliceOperand(operands[0].Value, 1)
	if err != nil {
		return nil, err
	}
	combined := []any{}
	for _, name := range names {
		value, err := p.parseFile(call, []*ast.Term{ast.StringTerm(name)})
		if err != nil {
			return nil, err
		}
		documents, several := value.([]any)
		if !several {
			documents = []any{value}
		}
		for _, document := range documents {
			combined = append(combined,
				map[string]any{"path": path.Join(path.Dir(call.Location.File), name), "contents": document})
		}
	}
	return combined, nil
}
