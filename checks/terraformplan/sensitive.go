package terraformplan

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
)

// shortValue is the length below which a value is hidden only as a whole word,
// since it is bound to be part of other words.
const shortValue = 6

// redactor returns a function that hides a plan's sensitive values. It goes by
// value, not by place, because a plan also holds them unmarked: in variables,
// and in attributes that a provider copied.
func redactor(document map[string]any) func(string) string {
	found := sensitive{}
	found.search(document)
	declared := field(document, "configuration", "root_module", "variables")
	for name, variable := range asObject(document["variables"]) {
		found.add(field(variable, "value"), field(declared, name, "sensitive"))
	}
	var long, short []string
	for _, value := range slices.SortedFunc(maps.Keys(found),
		func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if len(value) >= shortValue || strings.ContainsFunc(value, func(r rune) bool { return !isWordRune(r) }) {
			long = append(long, value, secret.Mask)
		} else {
			short = append(short, value)
		}
	}
	replacer, words := strings.NewReplacer(long...), regexp.MustCompile(`\w+`)
	return func(text string) string {
		return words.ReplaceAllStringFunc(replacer.Replace(text), func(word string) string {
			if slices.Contains(short, word) {
				return secret.Mask
			}
			return word
		})
	}
}

func isWordRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// sensitive is a set of values, in each spelling that a policy may print.
type sensitive map[string]bool

// search finds the values that have a mask beside them, anywhere in a plan.
func (s sensitive) search(value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			s.search(element)
		}
	case map[string]any:
		s.add(value["before"], value["before_sensitive"])
		s.add(value["after"], value["after_sensitive"])
		s.add(value["values"], value["sensitive_values"])
		s.add(value["value"], value["sensitive"])
		s.add(value["default"], value["sensitive"])
		for _, element := range value {
			s.search(element)
		}
	}
}

// add records the parts of value that mask marks. A mask has the value's shape,
// with true in place of a sensitive part.
func (s sensitive) add(value, mask any) {
	all := mask == true
	switch value := value.(type) {
	case string:
		if all && strings.TrimSpace(value) != "" {
			asJSON, _ := json.Marshal(value)
			asRego := strconv.Quote(value)
			s[value], s[string(asJSON[1:len(asJSON)-1])], s[asRego[1:len(asRego)-1]] = true, true, true
		}
	case json.Number:
		s.add(value.String(), mask)
	case []any:
		masks, _ := mask.([]any)
		for i, element := range value {
			if all {
				s.add(element, true)
			} else if i < len(masks) {
				s.add(element, masks[i])
			}
		}
	case map[string]any:
		for key, element := range value {
			if all {
				s.add(element, true)
			} else if inner := field(mask, key); inner != nil {
				s.add(element, inner)
			}
		}
	}
}

func field(value any, keys ...string) any {
	for _, key := range keys {
		value = asObject(value)[key]
	}
	return value
}

func asObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}
