// Package jsonedit changes a JSON settings file and leaves the rest of it as the
// person saved it: comments, order, spacing, line endings, a byte order mark,
// trailing commas, and JSON5's bare keys and single quotes.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\uFEFF"

// Document is a file whose top value is an object.
type Document struct {
	root            hujson.Value
	prefix          string
	newline, indent string
}

// Path leads to a value. A step is a string in an object and an int in a list.
type Path []any

// Keys is the path through the named members.
func Keys(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = key
	}
	return path
}

// Then returns the path continued.
func (p Path) Then(steps ...any) Path { return slices.Concat(p, steps) }

// Parse reads a document. An empty file is an empty object.
func Parse(data []byte) (*Document, error) {
	document := &Document{newline: "\n", indent: "  "}
	data, marked := bytes.CutPrefix(data, []byte(byteOrderMark))
	if marked {
		document.prefix = byteOrderMark
	}
	if bytes.Contains(data, []byte("\r\n")) {
		document.newline = "\r\n"
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}" + document.newline)
	}
	root, err := parseJSON5(data)
	if err != nil {
		return nil, err
	}
	top, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("the file holds no JSON object")
	}
	if document.root = root; len(top.Members) > 0 {
		if indent, ownLine := indentOf(top.Members[0].Name.BeforeExtra); ownLine && indent != "" {
			document.indent = indent
		}
	}
	return document, nil
}

// Bytes returns the file's content.
func (d *Document) Bytes() []byte { return append([]byte(d.prefix), d.root.Pack()...) }

// Get returns the value at path as encoding/json decodes it, or nil.
func (d *Document) Get(path Path) any {
	found := d.find(path)
	if found == nil {
		return nil
	}
	return decode(found.Value)
}

// Holds reports whether the value at path equals the given one, written as JSON.
func (d *Document) Holds(path Path, value any) bool {
	var wanted any
	encoded, err := json.Marshal(value)
	return err == nil && json.Unmarshal(encoded, &wanted) == nil && reflect.DeepEqual(d.Get(path), wanted)
}

func (d *Document) find(path Path) *hujson.Value {
	at := &d.root
	for _, step := range path {
		i := indexOf(at, step)
		if i < 0 {
			return nil
		}
		at = childrenOf(at).items[i].value
	}
	return at
}

// indexOf returns where a step leads, or -1. Of two members with one name the
// last counts, as it does for the clients.
func indexOf(container *hujson.Value, step any) int {
	switch value := container.Value.(type) {
	case *hujson.Object:
		for i, member := range slices.Backward(value.Members) {
			if decode(member.Name.Value) == step {
				return i
			}
		}
	case *hujson.Array:
		if i, ok := step.(int); ok && i < len(value.Elements) {
			return i
		}
	}
	return -1
}

func decode(value hujson.ValueTrimmed) any {
	switch value := value.(type) {
	case *hujson.Object:
		object := map[string]any{}
		for _, member := range value.Members {
			name, _ := decode(member.Name.Value).(string)
			object[name] = decode(member.Value.Value)
		}
		return object
	case *hujson.Array:
		list := []any{}
		for _, element := range value.Elements {
			list = append(list, decode(element.Value))
		}
		return list
	case hujson.Literal:
		return decodeLiteral(string(value))
	}
	return nil
}
