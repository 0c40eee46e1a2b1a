package policy_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gatepost/gatepost/internal/policy"
)

func compileRules(source string, namespaces ...string) (*policy.Rules, error) {
	files := fstest.MapFS{"p/a.rego": {Data: []byte(source)}, "p/limits/data.yaml": {Data: []byte("most: 2")}}
	set, err := policy.Load("", files, []string{"p"}, false)
	if err != nil {
		return nil, err
	}
	return policy.CompileRules(set, namespaces...)
}

func TestRulesFollowConftest(t *testing.T) {
	for rules, want := range map[string]string{
		`deny contains "no" if input.n > data.limits.most`:                         "deny no",
		`deny contains "no" if input.n > 5`:                                        "",
		`deny[msg] { input.n == 3; msg := "old syntax" }`:                          "deny old syntax",
		`deny[msg] if msg := "without contains"`:                                   "deny without contains",
		`violation contains {"msg": "object", "line": 3}`:                          "violation object",
		`warn_size contains data.conftest.file.name`:                               "warn_size a.yaml (warning)",
		`deny := "single" if input.n == 3`:                                         "deny single",
		"default deny := false":                                                    "",
		"deny_a contains \"a\"\ndeny_b contains \"b\"\nexception contains [\"a\"]": "deny_b b",
		"deny contains deny_text(1)\ndeny_text(_) := \"helper\"":                   "deny helper",
	} {
		compiled, err := compileRules("package main\n"+rules, "main")
		if err != nil {
			t.Fatalf("%s: %v", rules, err)
		}
		data := map[string]any{"conftest": map[string]any{"file": map[string]any{"name": "a.yaml"}}}
		found, err := compiled.Eval(t.Context(), map[string]any{"n": 3}, data)
		var said []string
		for _, v := range found {
			if said = append(said, v.Rule, v.Message); v.Warning {
				said = append(said, "(warning)")
			}
		}
		if got := strings.Join(said, " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v, want %q", rules, got, err, want)
		}
	}
}

func TestRulesThatCannotAnswerAreErrors(t *testing.T) {
	for source, want := range map[string]string{
		"package main\nallow := true":                       "no rule named deny",
		"package other\ndeny contains 1":                    "package other has",
		"package main\ndeny(x) := x":                        "p/a.rego:2: deny is a function",
		"package main\ndeny contains http.send({})":         "p/a.rego:2: undefined function",
		"package main\ndeny contains to_number(input.text)": "p/a.rego:2: to_number",
	} {
		compiled, err := compileRules(source, "main")
		if err == nil {
			_, err = compiled.Eval(t.Context(), map[string]any{"text": "x"}, nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}
