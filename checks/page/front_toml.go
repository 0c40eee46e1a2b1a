package page

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

func (p *Page) readTOML(data Span) ([]Field, *Fault) {
	text := p.Source[data.Start:data.End]
	if countTOMLKeys(text) > maxKeys {
		return nil, &Fault{PastLimit, p.Pos(data.Start), tooManyKeys()}
	}
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		offset := data.Start
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			offset = p.offsetIn(data, line, column)
		}
		return nil, &Fault{Syntax, p.Pos(offset), strings.TrimPrefix(err.Error(), "toml: ")}
	}
	var fields []Field
	var parser unstable.Parser
	parser.Reset(text)
	for inTable := false; parser.NextExpression(); {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue && inTable {
			continue
		}
		inTable = expression.Kind != unstable.KeyValue
		parts := expression.Key()
		parts.Next()
		key := string(parts.Node().Data)
		if value, first := values[key]; first {
			fields = append(fields, p.newField(key, data.Start+int(parts.Node().Raw.Offset), "=", value))
			delete(values, key)
		}
	}
	return fields, nil
}

// countTOMLKeys counts each part of a dotted key, and the keys of inline tables.
func countTOMLKeys(text []byte) int {
	var count func(node *unstable.Node) int
	count = func(node *unstable.Node) int {
		if node.Kind == unstable.Key {
			return 1
		}
		keys := 0
		for children := node.Children(); children.Next(); {
			keys += count(children.Node())
		}
		return keys
	}
	var parser unstable.Parser
	parser.Reset(text)
	keys := 0
	for parser.NextExpression() {
		keys += count(parser.Expression())
	}
	return keys
}
