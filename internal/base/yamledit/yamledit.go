// Package yamledit adds items to a list in a YAML file. It only inserts text, so
// comments, layout and line endings stay as they were. The result is parsed
// again, and must differ by nothing else.
package yamledit

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// ErrLayout says that the file is written in a way that this package cannot extend.
var ErrLayout = errors.New("written in a way that gatepost cannot add to")

const bom = "\ufeff"

// Prepend returns the content with the items, which are a slice, at the start of the
// list under the keys. Missing keys are added, and a single item becomes a list.
func Prepend(content []byte, items any, keys ...string) ([]byte, error) {
	return add(content, items, keys, false)
}

// Append is [Prepend] for the end of the list.
func Append(content []byte, items any, keys ...string) ([]byte, error) {
	return add(content, items, keys, true)
}

func add(content []byte, items any, keys []string, atEnd bool) ([]byte, error) {
	body, hasBOM := strings.CutPrefix(string(content), bom)
	var document yaml.Node
	var had, added any
	// YAML counts more kinds of line break than the edit does.
	oddBreaks := strings.ContainsAny(strings.ReplaceAll(body, "\r\n", ""), "\r\u0085\u2028\u2029")
	err := errors.Join(yaml.Unmarshal([]byte(body), &document), yaml.Unmarshal([]byte(body), &had),
		yaml.Unmarshal([]byte(encode(items, 0)), &added))
	if oddBreaks || !utf8.ValidString(body) || err != nil {
		return nil, ErrLayout
	}
	want := withItems(had, keys, added, atEnd)
	f := file{lines: slices.Collect(strings.Lines(body)), eol: "\n", items: items}
	if strings.Contains(body, "\r\n") {
		f.eol = "\r\n"
	}
	for edited := range f.candidates(&document, keys, atEnd) {
		var got any
		if yaml.Unmarshal([]byte(edited), &got) == nil && reflect.DeepEqual(got, want) {
			if hasBOM {
				edited = bom + edited
			}
			return []byte(edited), nil
		}
	}
	return nil, ErrLayout
}

// withItems returns what a decoded document must hold after the edit.
func withItems(value any, keys []string, added any, atEnd bool) any {
	if len(keys) > 0 {
		mapping, isMapping := value.(map[string]any)
		if !isMapping {
			mapping = map[string]any{}
		}
		mapping[keys[0]] = withItems(mapping[keys[0]], keys[1:], added, atEnd)
		return mapping
	}
	had, isList := value.([]any)
	if !isList && value != nil {
		had = []any{value}
	}
	items, _ := added.([]any)
	if atEnd {
		return slices.Concat(had, items)
	}
	return slices.Concat(items, had)
}

// Block returns a value as lines of YAML.
func Block(value any) []string { return strings.Split(encode(value, 0), "\n") }

// Flow returns a value as one line of YAML.
func Flow(value any) string { return encode(value, yaml.FlowStyle) }

// encode writes a value in the block or the flow style.
func encode(value any, style yaml.Style) string {
	var node yaml.Node
	var out bytes.Buffer
	_ = node.Encode(value) // What cannot be encoded fails the comparison afterwards.
	node.Style = style
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(&node)
	return strings.TrimSuffix(out.String(), "\n")
}
