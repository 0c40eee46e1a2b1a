package page

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
)

// readYAML uses goccy/go-yaml because Hugo does: YAML libraries differ on what
// they accept, and on what yes, 010 and 2026-01-02 mean.
func (p *Page) readYAML(data Span) (fields []Field, fault *Fault) {
	defer func() {
		if crash := recover(); crash != nil {
			fields, fault = nil, &Fault{Syntax, p.Pos(data.Start), "the YAML parser cannot read this block"}
		}
	}()
	tokens := lexer.Tokenize(strings.ReplaceAll(p.Text(data), "\r\n", "\n"))
	if limit := yamlShapeLimit(tokens); limit != "" {
		return nil, &Fault{PastLimit, p.Pos(data.Start), limit}
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, p.yamlFault(data, err)
	}
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.NullType {
			continue
		}
		if fault := p.aliasFault(data, document.Body); fault != nil {
			return nil, fault
		}
		var values map[string]any
		if err := yaml.NodeToValue(document.Body, &values); err != nil {
			return nil, p.yamlFault(data, err)
		}
		return p.yamlFields(data, document.Body, values), nil
	}
	return nil, nil
}

func (p *Page) yamlFields(data Span, body ast.Node, values map[string]any) []Field {
	fields := make([]Field, 0, len(values))
	if mapping, ok := body.(ast.MapNode); ok {
		for pairs := mapping.MapRange(); pairs.Next(); {
			key := pairs.Key().GetToken()
			if value, ok := values[key.Value]; ok {
				fields = append(fields,
					p.newField(key.Value, p.offsetIn(data, key.Position.Line, key.Position.Column), ":", value))
				delete(values, key.Value)
			}
		}
	}
	// What is left came from a merge key, and has no line of its own.
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, Field{Key: key, Pos: p.Pos(data.Start), Value: values[key]})
	}
	return fields
}

func (p *Page) yamlFault(data Span, err error) *Fault {
	located, ok := errors.AsType[yaml.Error](err)
	if !ok || located.GetToken() == nil {
		return &Fault{Syntax, p.Pos(data.Start), err.Error()}
	}
	at, message := located.GetToken().Position, located.GetMessage()
	// The library counts the first key's line within the block.
	if repeated, first, ok := strings.Cut(message, " already defined at ["); ok {
		var line int
		_, _ = fmt.Sscanf(first, "%d", &line)
		message = fmt.Sprintf("%s is already set on line %d", strings.TrimPrefix(repeated, "mapping "),
			p.LineAt(p.offsetIn(data, line, 1)))
	}
	return &Fault{Syntax, p.Pos(p.offsetIn(data, at.Line, at.Column)), message}
}
