package pack

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/config"
)

func isClass(name string) bool { return slices.Contains(config.Class("").Values(), name) }

// checkEntry finds the slips in an entry of a tools table that would make a rule
// quietly never hold, or fail only when its program is run.
func checkEntry(entry map[string]any) error {
	known := []string{
		"when", "harmless", "remote", "groups", "dry_run", "endpoint", "passes_flags_on",
		"changes", "language", "file", "hosted", "reads_folders",
	}
	if err := checkKeys(entry, slices.Concat(known, config.Class("").Values())); err != nil {
		return err
	}
	for phrase, cases := range object(entry, "when") {
		for _, conditions := range objects(cases) {
			if err := checkCase(conditions); err != nil {
				return fmt.Errorf("when %q: %w", phrase, err)
			}
		}
	}
	return nil
}

func checkCase(conditions map[string]any) error {
	if class := fmt.Sprint(conditions["class"]); !isClass(class) {
		return fmt.Errorf("%q is not a class", class)
	}
	for _, key := range []string{"matching", "unless_matching"} {
		pattern, _ := conditions[key].(string)
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	return checkKeys(conditions, []string{
		"class", "decision", "does", "with", "also", "unless", "matching", "unless_matching", "min_operands",
		"max_operands", "operand_prefixes", "to_remote", "remote_variable", "unless_into", "unless_script", "reads_terminal",
	})
}

func checkKeys(table map[string]any, known []string) error {
	for key, value := range table {
		if !slices.Contains(known, key) {
			return fmt.Errorf("unknown key %q", key)
		}
		items, _ := value.([]any)
		for _, item := range items {
			if _, ok := item.(string); !ok {
				return fmt.Errorf("%s: %v is not text; put it in quotes", key, item)
			}
		}
	}
	return nil
}

// toolRoutes derives a program's routes from its entry in a tools table: one for
// each word that can start an objection, or the program's own if any use can.
func toolRoutes(program string, entry map[string]any) []string {
	program = programRoute + program
	words := []string{noSubcommand}
	for key, value := range entry {
		switch {
		case isClass(key):
			words = append(words, texts(value)...)
		case key == "when":
			words = append(words, caseWords(object(entry, key))...)
		case key != "harmless" && key != "dry_run" && key != "endpoint":
			return []string{program}
		}
	}
	if slices.Contains(words, "*") {
		return []string{program}
	}
	routes := make([]string, len(words))
	for i, phrase := range words {
		first, _, _ := strings.Cut(strings.ReplaceAll(phrase, "=", " "), " ")
		routes[i] = program + " " + first
	}
	return routes
}

// caseWords returns the phrases of an entry's when table. A case for any phrase
// is reached by the tokens that it needs.
func caseWords(when map[string]any) (words []string) {
	for phrase, cases := range when {
		if phrase != "*" {
			words = append(words, phrase)
			continue
		}
		for _, conditions := range objects(cases) {
			needed := texts(conditions["with"])
			if len(needed) == 0 {
				return []string{"*"}
			}
			words = append(words, needed...)
		}
	}
	return words
}

func texts(value any) (list []string) {
	items, _ := value.([]any)
	for _, item := range items {
		list = append(list, fmt.Sprint(item))
	}
	return list
}

func objects(value any) (list []map[string]any) {
	items, _ := value.([]any)
	for _, item := range items {
		list = append(list, object(item))
	}
	return list
}

// object follows keys down to an object, which is nil if there is none.
func object(value any, keys ...string) map[string]any {
	found, _ := value.(map[string]any)
	for _, key := range keys {
		found, _ = found[key].(map[string]any)
	}
	return found
}
