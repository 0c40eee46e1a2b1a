package config

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/suggest"
)

// decoder fills Go values from YAML nodes. Unlike the library's own decoder it
// gives every fault a line and a suggestion, and resolves check names.
type decoder struct {
	file    string
	catalog []*checks.Check
	nodes   int
}

func (d *decoder) errorf(node *yaml.Node, format string, args ...any) error {
	return &Error{File: d.file, Line: node.Line, Err: fmt.Errorf(format, args...)}
}

func (d *decoder) unknown(node *yaml.Node, what string, valid []string) error {
	if len(valid) == 0 {
		return d.errorf(node, "unknown %s %q; nothing can be set here", what, node.Value)
	}
	if nearest, likely := suggest.Likely(node.Value, valid); likely {
		return d.errorf(node, "unknown %s %q; did you mean %q?", what, node.Value, nearest)
	}
	return d.errorf(node, "unknown %s %q; the nearest is %q, of: %s",
		what, node.Value, suggest.Nearest(node.Value, valid), strings.Join(valid, ", "))
}

// resolve follows an alias and counts the value against the limit.
func (d *decoder) resolve(node *yaml.Node) (*yaml.Node, error) {
	if d.nodes++; d.nodes > maxNodes {
		return nil, d.errorf(node, "the file has more than %d values once aliases are expanded", maxNodes)
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias, nil
	}
	return node, nil
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (d *decoder) decode(node *yaml.Node, value reflect.Value) error {
	node, err := d.resolve(node)
	if err != nil || isNull(node) {
		return err
	}
	if err := d.fill(node, value); err != nil {
		return err
	}
	return d.validate(node, value.Addr().Interface())
}

func (d *decoder) validate(node *yaml.Node, value any) error {
	if validator, ok := value.(interface{ Validate() error }); ok {
		if err := validator.Validate(); err != nil {
			return d.errorf(node, "%w", err)
		}
	}
	return nil
}

func (d *decoder) fill(node *yaml.Node, value reflect.Value) error {
	if node.Kind == yaml.ScalarNode && strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!") {
		return d.errorf(node, "YAML reads %s as a tag; put it in quotes", node.Tag)
	}
	switch target := value.Addr().Interface().(type) {
	case *CheckUse:
		return d.check(node, target)
	case *Rule:
		target.Line = node.Line
	case Enum:
		choice := strings.ToLower(node.Value)
		if !slices.Contains(target.Values(), choice) {
			return d.unknown(node, "value", target.Values())
		}
		value.SetString(choice)
		return nil
	case encoding.TextUnmarshaler:
		if err := target.UnmarshalText([]byte(node.Value)); err != nil {
			return d.errorf(node, "%w", err)
		}
		return nil
	}
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return d.decode(node, value.Elem())
	case reflect.Slice:
		return d.sequence(node, value)
	case reflect.Map, reflect.Struct:
		return d.mapping(node, value)
	default:
		return d.scalar(node, value)
	}
}

func (d *decoder) scalar(node *yaml.Node, value reflect.Value) error {
	plain := *node
	if value.CanInt() {
		plain.Style, plain.Tag = 0, "" // An id in quotes is still a number.
	}
	if plain.Decode(value.Addr().Interface()) == nil && (!value.CanInt() || plain.ShortTag() == "!!int") {
		return nil
	}
	switch {
	case value.Kind() == reflect.Bool:
		return d.errorf(node, "expected true or false, found %s", describe(node))
	case value.CanInt():
		return d.errorf(node, "expected a whole number, found %s", describe(node))
	default:
		return d.errorf(node, "expected a single value, found %s; quote text that holds { or [", describe(node))
	}
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "keys and values"
	default:
		return fmt.Sprintf("%q", node.Value)
	}
}

func (d *decoder) sequence(node *yaml.Node, value reflect.Value) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = slices.DeleteFunc(slices.Clone(node.Content), isNull)
	}
	value.Set(reflect.MakeSlice(value.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.decode(item, value.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) mapping(node *yaml.Node, value reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return d.errorf(node, "expected keys and values, found %s", describe(node))
	}
	if value.Kind() == reflect.Map && value.IsNil() {
		value.Set(reflect.MakeMap(value.Type()))
	}
	if err := d.merges(node, value); err != nil {
		return err
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, name := pair[0], pair[0].Value
		if value.Kind() == reflect.Struct {
			name = strings.ToLower(name)
		}
		if line, repeated := lines[name]; repeated {
			return d.errorf(key, "%q is already set on line %d", key.Value, line)
		}
		lines[name] = key.Line
		if key.ShortTag() == "!!merge" {
			continue
		}
		if err := d.entry(key, pair[1], value); err != nil {
			return err
		}
	}
	return nil
}

// merges applies a mapping's << keys, which its own keys then override.
func (d *decoder) merges(node *yaml.Node, value reflect.Value) error {
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].ShortTag() != "!!merge" {
			continue
		}
		sources := pair[1:]
		if pair[1].Kind == yaml.SequenceNode {
			sources = pair[1].Content
		}
		for _, source := range slices.Backward(sources) {
			source, err := d.resolve(source)
			if err != nil {
				return err
			}
			if err := d.mapping(source, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *decoder) entry(key, node *yaml.Node, value reflect.Value) error {
	if value.Kind() == reflect.Map {
		element := reflect.New(value.Type().Elem()).Elem()
		err := d.decode(node, element)
		value.SetMapIndex(reflect.ValueOf(key.Value).Convert(value.Type().Key()), element)
		return err
	}
	var valid []string
	for _, field := range reflect.VisibleFields(value.Type()) {
		name := keyOf(field)
		if name == "" {
			continue
		}
		if strings.EqualFold(name, key.Value) {
			return d.decode(node, value.FieldByIndex(field.Index))
		}
		valid = append(valid, name)
	}
	return d.unknown(key, "key", valid)
}

// keyOf returns the key that sets a field, or "" if none does.
func keyOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return strings.TrimPrefix(name, "-")
}

// check reads a check's name, alone or as the only key above its options.
func (d *decoder) check(node *yaml.Node, use *CheckUse) error {
	name := node
	var options *yaml.Node
	if node.Kind == yaml.MappingNode && len(node.Content) == 2 {
		name, options = node.Content[0], node.Content[1]
	} else if node.Kind != yaml.ScalarNode {
		return d.errorf(node, "expected a check's name, alone or with its options indented below it")
	}
	names := make([]string, len(d.catalog))
	for i, check := range d.catalog {
		names[i] = check.Name
	}
	index := slices.Index(names, strings.ToLower(name.Value))
	if index < 0 {
		return d.unknown(name, "check", names)
	}
	*use = Use(d.catalog[index])
	if options != nil && !isNull(options) {
		name = options
		if err := d.decode(options, reflect.ValueOf(cmp.Or(use.Options, any(&struct{}{}))).Elem()); err != nil {
			return err
		}
	}
	if use.Check.Validate != nil {
		if err := use.Check.Validate(use.Options); err != nil {
			return d.errorf(name, "%w", err)
		}
	}
	return nil
}

// Use returns a check with its default options.
func Use(check *checks.Check) CheckUse {
	if check.Options == nil {
		return CheckUse{Check: check}
	}
	return CheckUse{Check: check, Options: check.Options()}
}
