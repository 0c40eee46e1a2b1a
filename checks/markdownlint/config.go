package markdownlint

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cast"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks"
)

const (
	maxConfigBytes = 1 << 20
	// maxConfigBrackets bounds the depth of the JSON parser's recursion.
	maxConfigBrackets = 5000
)

// config is a markdownlint configuration. Its order matters: of a tag and a
// rule with that tag, the later wins.
type config []entry

type entry struct {
	key   string
	value any
	// nested is the value of the key "config", with its order.
	nested config
}

// parseConfig reads JSON, JSON with comments, or YAML.
func parseConfig(content []byte) (config, error) {
	if len(content) > maxConfigBytes ||
		bytes.Count(content, []byte("["))+bytes.Count(content, []byte("{")) > maxConfigBrackets {
		return nil, fmt.Errorf("the configuration is past the limit of %d MiB or %d brackets", maxConfigBytes>>20,
			maxConfigBrackets)
	}
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	standard, jsonErr := hujson.Standardize(append(slices.Clone(content), '\n'))
	if parsed := gjson.ParseBytes(standard); jsonErr == nil && parsed.IsObject() {
		return jsonConfig(parsed), nil
	}
	var document yaml.Node
	err := yaml.Unmarshal(content, &document)
	if text := bytes.TrimSpace(content); jsonErr != nil && len(text) > 0 &&
		(text[0] == '/' || text[0] == '{' && err != nil) {
		return nil, jsonErr
	}
	if err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return yamlConfig(document.Content[0])
}

func jsonConfig(object gjson.Result) config {
	var c config
	object.ForEach(func(key, value gjson.Result) bool {
		c = append(c, entry{key: key.Str, value: value.Value()})
		if key.Str == "config" && value.IsObject() {
			c[len(c)-1].nested = jsonConfig(value)
		}
		return true
	})
	return c
}

func yamlConfig(node *yaml.Node) (config, error) {
	var values map[string]any // Decoding the whole also applies the library's limit on aliases.
	if err := node.Decode(&values); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	var c config
	for pair := range slices.Chunk(node.Content, 2) {
		e := entry{key: pair[0].Value, value: values[pair[0].Value]}
		if e.key == "config" {
			var err error
			if e.nested, err = yamlConfig(pair[1]); err != nil {
				return nil, err
			}
		}
		c = append(c, e)
	}
	return c, nil
}

func (c config) find(key string) (entry, bool) {
	if i := slices.IndexFunc(c, func(e entry) bool { return strings.EqualFold(e.key, key) }); i >= 0 {
		return c[i], true
	}
	return entry{}, false
}

// with returns the configuration overridden by another. A key keeps its place.
func (c config) with(over config) config {
	merged, places := config{}, map[string]int{}
	for _, e := range slices.Concat(c, over) {
		if place, seen := places[e.key]; seen {
			merged[place] = e
		} else {
			places[e.key], merged = len(merged), append(merged, e)
		}
	}
	return merged
}

// setting is how one rule is configured.
type setting struct {
	enabled  bool
	severity checks.Severity
	params   params
	// harmOnly narrows the rule to the cases that damage the rendered page.
	harmOnly bool
}

// settings returns each rule's setting, by index. The rules that the
// configuration does not name are on, or with harmOnly have gatepost's defaults.
func (c config) settings(harmOnly bool) []setting {
	all := make([]setting, len(rules()))
	fallback, explicit := c.find("default")
	for index, r := range rules() {
		switch {
		case explicit:
			all[index] = newSetting(fallback.value)
		case harmOnly && r.harm != "":
			all[index] = setting{enabled: true, severity: r.harm, harmOnly: true}
		default:
			all[index] = newSetting(!harmOnly)
		}
	}
	for _, e := range c {
		for index, set := 0, named(e.key); index < len(all); index++ {
			if set.has(index) {
				all[index] = newSetting(e.value)
			}
		}
	}
	return all
}

func newSetting(value any) setting {
	s := setting{enabled: truthy(value), severity: checks.Error}
	if object, ok := value.(map[string]any); ok {
		s.params, value = object, object["severity"]
		s.enabled = s.params.flag("enabled", true)
	}
	if text, _ := value.(string); strings.EqualFold(text, "warning") {
		s.severity = checks.Warning
	}
	return s
}

// truthy also takes the words that people write for false in YAML.
func truthy(value any) bool {
	if text, ok := value.(string); ok {
		return !slices.Contains([]string{"", "false", "no", "off"}, strings.ToLower(text))
	}
	flag, err := cast.ToBoolE(value)
	return flag || err != nil
}

// params are a rule's parameters.
type params map[string]any

func (p params) flag(name string, fallback bool) bool {
	if value, set := p[name]; set {
		return truthy(value)
	}
	return fallback
}

func (p params) number(name string, fallback int) int {
	if value, err := cast.ToIntE(p[name]); err == nil && p[name] != nil {
		return value
	}
	return fallback
}

func (p params) text(name, fallback string) string {
	if p[name] == nil {
		return fallback
	}
	return cast.ToString(p[name])
}

func (p params) list(name string, fallback ...string) []string {
	if p[name] == nil {
		return fallback
	}
	return cast.ToStringSlice(p[name])
}
