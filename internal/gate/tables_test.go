package gate

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/rego"
)

// tableCase is a command that a row of a tools table must object to.
type tableCase struct {
	gate, class string
	words       []string
	// pattern is a regular expression that its arguments must match.
	pattern string
}

func textsIn(value any) (texts []string) {
	items, _ := value.([]any)
	for _, item := range items {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts
}

// casesOf makes a case of each phrase of a row, and of each token under with.
func casesOf(gate, program string, row map[string]any) (cases []tableCase) {
	var pattern string
	add := func(class, phrase string, more ...string) {
		words := slices.Concat([]string{program}, strings.Fields(strings.Trim(phrase, "*")), more)
		cases = append(cases, tableCase{gate, class, words, pattern})
	}
	for _, class := range config.Class("").Values() {
		for _, phrase := range textsIn(row[class]) {
			add(class, phrase)
		}
	}
	when, _ := row["when"].(map[string]any)
	for phrase, listed := range when {
		items, _ := listed.([]any)
		for _, item := range items {
			conditions, _ := item.(map[string]any)
			pattern, _ = conditions["matching"].(string)
			class, _ := conditions["class"].(string)
			var more []string
			for _, key := range []string{"also", "operand_prefixes"} {
				more = append(more, textsIn(conditions[key])[:min(1, len(textsIn(conditions[key])))]...)
			}
			if conditions["min_operands"] != nil {
				more = append(more, "a", "b", "c")
			}
			if conditions["to_remote"] != nil {
				more = append(more, "a", "example.com:b")
			}
			tokens := textsIn(conditions["with"])
			for _, token := range tokens {
				add(class, phrase, append([]string{token}, more...)...)
			}
			if len(tokens) == 0 {
				add(class, phrase, more...)
			}
		}
	}
	return cases
}

// lines yields commands for the case, of which one must be objected to. A row may
// need a further operand, or arguments that are drawn from its pattern.
func (c tableCase) lines(yield func(string) bool) {
	if !yield(lineOf(c.words)) || !yield(lineOf(slices.Concat(c.words, []string{"a"}))) || c.pattern == "" {
		return
	}
	for seed := range 30 {
		drawn := strings.Fields(rapid.StringMatching(c.pattern).Example(seed))
		for _, words := range [][]string{
			slices.Concat(c.words, drawn), slices.Concat(c.words[:1], drawn, c.words[1:]), slices.Concat(c.words[:1], drawn),
			slices.Concat(c.words[:min(2, len(c.words))], drawn, c.words[min(2, len(c.words)):]),
			slices.Concat(c.words, []string{"a"}, drawn),
		} {
			if !yield(lineOf(words)) || !yield(lineOf(append(words, "a"))) {
				return
			}
		}
	}
}

// lineOf writes a command as a person would, with its variables before the program.
func lineOf(written []string) string {
	var variables, words []string
	for _, word := range written {
		if name, value, sets := strings.Cut(
			word,
			"=",
		); sets && name != "" && name == strings.ToUpper(name) &&
			name[0] != '-' {
			variables = append(variables, name+"='"+value+"'")
		} else {
			words = append(words, word)
		}
	}
	line, _ := Join(words)
	return strings.Join(append(variables, line), " ")
}

func TestEveryPhraseOfTheTablesObjects(t *testing.T) {
	set, err := pack.Source(rego.FS)
	if err != nil {
		t.Fatal(err)
	}
	g := mustOpen(t, testRoot, "")
	made := 0
	for _, gate := range pack.Builtin().Gates() {
		table := pack.Table(set, gate)
		for _, program := range slices.Sorted(maps.Keys(table)) {
			row, _ := table[program].(map[string]any)
			for _, c := range casesOf(gate, program, row) {
				made++
				if !objectsToOne(t, g, c) {
					t.Errorf("%s: want %s from %s (pattern %q)", lineOf(c.words), c.class, gate, c.pattern)
				}
			}
		}
	}
	t.Logf("%d cases", made)
	if made < 1000 {
		t.Errorf("only %d cases were made", made)
	}
}

func objectsToOne(t *testing.T, g *Gate, c tableCase) bool {
	t.Helper()
	for line := range c.lines {
		got := g.Decide(t.Context(), shell(line), Run{})
		if slices.ContainsFunc(
			got.Objections,
			func(o event.Objection) bool { return o.Rule == c.gate && o.Class == c.class },
		) {
			return true
		}
	}
	return false
}
