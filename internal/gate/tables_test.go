package gate

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/rego"
)

// tableCase is a command that a row of a tools table must object to.
type tableCase struct {
	gate, class string
	words       []string
}

func textsIn(value any) (texts []string) {
	items, _ := value.([]any)
	for _, item := range items {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts
}

// casesOf makes a case of each phrase of a row, and of each token under with. It
// counts the cases under when that no command can be made for: those with a pattern.
func casesOf(gate, program string, row map[string]any) (cases []tableCase, unmade int) {
	add := func(class, phrase string, more ...string) {
		words := slices.Concat([]string{program}, strings.Fields(strings.Trim(phrase, "*")), more)
		cases = append(cases, tableCase{gate, class, words})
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
			if conditions["matching"] != nil {
				unmade++
				continue
			}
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
	return cases, unmade
}

// line writes the case as a person would, with its variables before the program.
func (c tableCase) line() string {
	var variables, words []string
	for _, word := range c.words {
		if name, value, sets := strings.Cut(word, "="); sets && name != "" && name == strings.ToUpper(name) && name[0] != '-' {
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
	made, unmade := 0, 0
	for _, gate := range pack.Builtin().Gates() {
		table := pack.Table(set, gate)
		for _, program := range slices.Sorted(maps.Keys(table)) {
			row, _ := table[program].(map[string]any)
			cases, left := casesOf(gate, program, row)
			made, unmade = made+len(cases), unmade+left
			for _, c := range cases {
				got := g.Decide(t.Context(), shell(c.line()), Run{})
				if !slices.ContainsFunc(got.Objections, func(o event.Objection) bool { return o.Rule == gate && o.Class == c.class }) {
					t.Errorf("%s: want %s from %s, got %s %s%s", c.line(), c.class, gate, got.Decision, got.Reason, got.Error)
				}
			}
		}
	}
	t.Logf("%d cases; %d with a pattern are left to the labelled cases", made, unmade)
	if made < 1000 {
		t.Errorf("only %d cases were made", made)
	}
}
