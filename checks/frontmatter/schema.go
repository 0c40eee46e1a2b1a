package frontmatter

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/parser"
	"github.com/gatepost/gatepost/checks/internal/regocheck"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// applySchema reports how the pages' front matter breaks a JSON Schema.
func applySchema(ctx context.Context, pass *checks.Pass, schema string, pages []review) error {
	read := func(name string) ([]byte, error) {
		content, err := pass.ReadSetting(name)
		if content = text.UTF8(content); err == nil && !json.Valid(content) {
			if strings.HasSuffix(name, ".json") {
				return nil, fmt.Errorf("%s is not JSON: %w", name, json.Unmarshal(content, new(any)))
			}
			content, err = yaml.YAMLToJSON(content)
		}
		return content, err
	}
	main, err := read(schema)
	if err != nil {
		return fmt.Errorf("read the schema: %w", err)
	}
	spelling := map[string]string{}
	for name := range gjson.GetBytes(main, "properties").ForEach {
		spelling[strings.ToLower(name.Str)] = name.Str
	}
	documents := make([]json.RawMessage, len(pages))
	for i, r := range pages {
		if documents[i], err = json.Marshal(r.schemaValues(spelling)); err != nil {
			return fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	violations, err := parser.Validate(ctx, schema, read, documents)
	if err != nil {
		return fmt.Errorf("apply the schema %s: %w", schema, err)
	}
	for i, r := range pages {
		for _, v := range violations[i] {
			r.reportViolation(schema, v)
		}
	}
	return nil
}

// schemaValues spells a Hugo page's keys as the schema does, since Hugo ignores their case.
func (r review) schemaValues(spelling map[string]string) map[string]any {
	values := map[string]any{}
	for key, value := range r.Front().Values() {
		if spelled, known := spelling[strings.ToLower(key)]; known && r.Hugo {
			key = spelled
		}
		values[key] = value
	}
	return values
}

func (r review) reportViolation(schema string, v wire.Violation) {
	name, keys := "the front matter", ""
	for i, step := range v.Path {
		switch _, err := strconv.Atoi(step); {
		case i == 0:
			name, keys = step, step
		case err == nil:
			name += "[" + step + "]"
		default:
			name, keys = name+"."+step, keys+"."+step
		}
	}
	r.report(r.keyPos(v.Path), checks.Finding{
		Rule:    "schema",
		Key:     "schema " + keys + " " + v.Message,
		Message: name + " " + v.Message,
		Help:    "follow " + schema,
	})
}

// keyPos returns where the last key of a path stands, or as much of the path as the page has.
func (r review) keyPos(path []string) page.Pos {
	if len(path) == 0 {
		return page.Pos{Line: 1}
	}
	field, present := r.Front().Field(path[0])
	if !present {
		return page.Pos{Line: 1}
	}
	at, value, earlier := field.Pos.Offset, field.Value, []any(nil)
	for _, step := range path[1:] {
		if list, isList := value.([]any); isList {
			index, _ := strconv.Atoi(step) // The validator counted it.
			value, earlier = list[index], list[:index]
			continue
		}
		object, _ := value.(map[string]any)
		if value, present = object[step]; !present {
			break
		}
		for _, item := range append(earlier[:len(earlier):len(earlier)], object) {
			if sibling, _ := item.(map[string]any); hasKey(sibling, step) {
				at = r.nextKey(at, step)
			}
		}
		earlier = nil
	}
	return r.Pos(at)
}

func hasKey(object map[string]any, key string) bool {
	_, has := object[key]
	return has
}

// nextKey returns the offset of a key after another's, or that other if there is none.
func (r review) nextKey(after int, key string) int {
	block := r.Text(page.Span{End: r.BodyStart()})
	for from := after + 1; from < len(block); {
		next := regocheck.Mention(block[from:], key)
		if next < 0 {
			break
		}
		from += next + len(key)
		if rest := strings.TrimLeft(block[from:], `"' `); rest != "" && strings.ContainsAny(rest[:1], ":=].") {
			return from - len(key)
		}
	}
	return after
}
