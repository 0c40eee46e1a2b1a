package config_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
)

type spellOptions struct {
	Words  []string `yaml:"words"`
	Strict bool     `yaml:"strict"`
}

func (o *spellOptions) validate() error {
	if o.Strict && len(o.Words) == 0 {
		return errors.New("strict needs words")
	}
	return nil
}

var (
	spell = &checks.Check{Name: "text.spell", Options: func() any { return new(spellOptions) },
		Validate: checks.Method((*spellOptions).validate)}
	plain   = &checks.Check{Name: "text.plain"}
	catalog = []*checks.Check{spell, plain}
)

const sample = `mode: observe
before_tool:
  require_approval_for: [destructive]
after_tool:
  match:
    artifact: content/*.md
  checks:
    - text.plain
    - text.spell: {words: café, strict: true}
  timeout: 2m
vault: {ttl: 30d}
approval_owner: {telegram: 1234567}
`

func inUTF16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func TestParseReadsAFileHoweverItWasSaved(t *testing.T) {
	want := &config.Config{
		Catalog:    catalog,
		Mode:       config.Observe,
		BeforeTool: config.BeforeTool{RequireApprovalFor: config.List[config.Class]{"destructive"}},
		AfterTool: config.List[config.Rule]{{
			Match: config.Match{Artifact: config.List[string]{"content/*.md"}},
			Checks: config.List[config.CheckUse]{
				{Check: plain}, {Check: spell, Options: &spellOptions{Words: []string{"café"}, Strict: true}},
			},
			Timeout: config.Duration(2 * time.Minute),
			Line:    5,
		}},
		Vault:         config.Vault{TTL: config.Duration(30 * 24 * time.Hour)},
		ApprovalOwner: config.ApprovalOwner{Telegram: config.List[int64]{1234567}},
	}
	for name, text := range map[string]string{
		"clean":  sample,
		"BOM":    "\ufeff" + sample,
		"CRLF":   strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16": inUTF16(sample),
		"letter case": strings.NewReplacer("mode: observe", "Mode: OBSERVE", "text.plain",
			"Text.Plain").Replace(sample),
		"quoted id":    strings.Replace(sample, "1234567", `"1234567"`, 1),
		"spaced unit":  strings.Replace(sample, "30d", "30 D", 1),
		"closing rule": sample + "---\n",
		"merge key":    strings.Replace(sample, "{ttl: 30d}", "{<<: {ttl: 1d}, ttl: 30d}", 1),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := config.Parse("gatepost.yaml", []byte(text), catalog)
			if err != nil {
				t.Fatal(err)
			}
			sameCheck := cmp.Comparer(func(a, b *checks.Check) bool { return a == b })
			if diff := cmp.Diff(want, got, sameCheck); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestParseNamesTheLineAndTheCause(t *testing.T) {
	const rule = "after_tool:\n  match: {artifact: a}\n  checks:\n"
	for text, want := range map[string]string{
		"\nbefor_tool: {}":                       `:2: unknown key "befor_tool"; did you mean "before_tool"?`,
		"mode: enforced":                         `:1: unknown value "enforced"; did you mean "enforce"?`,
		"mode: observe\nMode: enforce":           `:2: "Mode" is already set on line 1`,
		"mode: observe\n---\nmode: enforce":      `:3: a second YAML document`,
		"vault:\n\tdir: x":                       `:2: not valid YAML`,
		"vault: {ttl: 30}":                       `:1: "30" is not a duration`,
		"stop_rounds: 1.5":                       `:1: expected a whole number, found "1.5"`,
		"stop_rounds: -1":                        `:1: stop_rounds is -1`,
		"My settings":                            `:1: expected keys and values, found "My settings"`,
		"context:\n  - mode: append":             `:2: a context entry needs either content or content_file`,
		rule + "    - text.spel":                 `:4: unknown check "text.spel"; did you mean "text.spell"?`,
		rule + "    - text.spell: {word: a}":     `:4: unknown key "word"; did you mean "words"?`,
		rule + "    - text.spell: {strict: yes}": `:4: strict needs words`,
		rule + "    - text.plain: {a: b}":        `:4: unknown key "a"; nothing can be set here`,
		rule + "    - text.spell:\n      a: b":   `:4: expected a check's name`,
		"scopes:\n  a:\n    write:\n    - !x/**": `:4: YAML reads !x/** as a tag`,
		"vault: &v {<<: *v}":                     `once aliases are expanded`,
		strings.Repeat("#", config.MaxBytes+1):   `larger than the limit of 1 MiB`,

		"after_tool: {match: {artifact: '" + strings.Repeat("{a,*}", 9) + "'}}": `limit of 8 {…} groups`,
	} {
		_, err := config.Parse("gatepost.yaml", []byte(text), catalog)
		if err == nil || !strings.HasPrefix(err.Error(), "gatepost.yaml") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestParseRefusesAnAliasBomb(t *testing.T) {
	text := []byte("scopes:\n  s0: &s0 {tools: [read]}\n")
	for i := 1; i < 30; i++ {
		text = fmt.Appendf(text, "  s%d: &s%d {<<: [*s%d, *s%[3]d, *s%[3]d]}\n", i, i, i-1)
	}
	if _, err := config.Parse("gatepost.yaml", text, catalog); err == nil || !strings.Contains(err.Error(), "aliases") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("context: &a [*a]\nscopes: {? [a] : b, <<: [1]}"))
	f.Fuzz(func(t *testing.T, content []byte) {
		parsed, err := config.Parse("gatepost.yaml", content, catalog)
		if _, located := errors.AsType[*config.Error](err); (parsed == nil) != located {
			t.Errorf("got %v and %v, want a configuration or an Error", parsed, err)
		}
	})
}
