package config

import (
	"encoding"
	"encoding/json"
	"reflect"

	"github.com/gatepost/gatepost/checks"
)

type schema = map[string]any

// Schema returns the JSON Schema of gatepost.yaml, for editors. It is derived
// from the types that [Parse] fills, and from the options of the given checks.
func Schema(catalog []*checks.Check) ([]byte, error) {
	root := schemaOf(reflect.TypeFor[Config](), catalog)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "gatepost.yaml"
	encoded, err := json.MarshalIndent(root, "", "  ")
	return append(encoded, '\n'), err
}

func schemaOf(t reflect.Type, catalog []*checks.Check) schema {
	switch value := reflect.New(t).Interface().(type) {
	case *CheckUse:
		return checkSchema(catalog)
	case Enum:
		return schema{"enum": value.Values()}
	case encoding.TextUnmarshaler:
		return schema{"type": "string"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), catalog)
	case reflect.Slice:
		item := schemaOf(t.Elem(), catalog)
		return schema{"anyOf": []schema{{"type": "array", "items": item}, item}}
	case reflect.Map:
		return schema{"type": "object", "additionalProperties": schemaOf(t.Elem(), catalog)}
	case reflect.Struct:
		properties := schema{}
		for _, field := range reflect.VisibleFields(t) {
			if name := keyOf(field); name != "" {
				properties[name] = schemaOf(field.Type, catalog)
			}
		}
		return schema{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	case reflect.Bool:
		return schema{"type": "boolean"}
	case reflect.Int, reflect.Int64:
		return schema{"type": "integer"}
	case reflect.String:
		return schema{"type": []string{"string", "number", "boolean"}}
	default:
		return schema{}
	}
}

func checkSchema(catalog []*checks.Check) schema {
	var names []string
	options := schema{}
	for _, check := range catalog {
		names = append(names, check.Name)
		optionsType := reflect.TypeFor[struct{}]()
		if check.Options != nil {
			optionsType = reflect.TypeOf(check.Options())
		}
		options[check.Name] = schemaOf(optionsType, catalog)
	}
	return schema{"anyOf": []schema{
		{"enum": names},
		{
			"type":                 "object",
			"properties":           options,
			"additionalProperties": false,
			"minProperties":        1,
			"maxProperties":        1,
		},
	}}
}
