// Package manual writes the pages and the schema that describe the built-in gates
// and the language of their tables.
package manual

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/gatepost/gatepost/internal/gate/pack"
)

//go:embed *.tmpl
var layouts embed.FS

// gate is what a gate's METADATA and data say about it.
type gate struct {
	Name, Title, Text, Fix string
	// Programs are those in the gate's tools table.
	Programs []string
}

// Files returns the generated files for the policy in source, by their names in the repository.
func Files(source fs.FS) (map[string][]byte, error) {
	gates, err := describe(source)
	if err != nil {
		return nil, err
	}
	pages, err := template.New("").Funcs(template.FuncMap{"join": strings.Join}).ParseFS(layouts, "*.tmpl")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range []string{"gates.md", "tool-tables.md"} {
		var page bytes.Buffer
		err := pages.ExecuteTemplate(&page, name+".tmpl",
			map[string]any{"Gates": gates, "RowKeys": pack.RowKeys, "CaseKeys": pack.CaseKeys})
		if err != nil {
			return nil, err
		}
		files["docs/"+name] = page.Bytes()
	}
	encoded, err := json.MarshalIndent(schema{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "A tools table of gatepost", "type": "object",
		"properties": schema{"tools": schema{"type": "object", "additionalProperties": schemaOf(pack.RowKeys)}},
	}, "", "  ")
	files["schema/tools.json"] = append(encoded, '\n')
	return files, err
}

func describe(source fs.FS) (gates []gate, err error) {
	set, err := pack.Source(source)
	if err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(set.Modules)) {
		module := set.Modules[file]
		name, isGate := pack.GateName(module)
		if !isGate {
			continue
		}
		described := gate{Name: name, Fix: pack.Fix(module), Programs: slices.Sorted(maps.Keys(pack.Table(set, name)))}
		if len(module.Annotations) > 0 {
			described.Title, described.Text = module.Annotations[0].Title, module.Annotations[0].Description
		}
		if described.Title == "" || described.Text == "" || described.Fix == "" {
			return nil, fmt.Errorf("%s: METADATA needs title, description and custom.fix", file)
		}
		gates = append(gates, described)
	}
	return gates, nil
}

type schema = map[string]any

func schemaOf(keys []pack.Key) schema {
	properties := schema{}
	for _, key := range keys {
		property := map[pack.Form]schema{
			pack.Texts:   {"type": "array", "items": schema{"type": "string"}},
			pack.Text:    {"type": "string"},
			pack.Pattern: {"type": "string"},
			pack.Count:   {"type": "integer"},
			pack.Choice:  {"enum": key.Values},
			pack.Cases:   {"type": "object"},
		}[key.Form]
		if key.Form == pack.Cases {
			oneCase := schemaOf(pack.CaseKeys)
			oneCase["required"] = []string{"class"}
			property["additionalProperties"] = schema{"type": "array", "items": oneCase}
		}
		property["description"], properties[key.Name] = key.Doc, property
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false}
}
