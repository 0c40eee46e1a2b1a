package exceptions

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/internal/base/yamledit"
	"github.com/gatepost/gatepost/internal/config"
)

var layouts = []struct{ name, before, after string }{
	{"no file", "", "before_tool:\n  allow:\n    - command: git push\n"},
	{"only comments", "# mine", "# mine\n\nbefore_tool:\n  allow:\n    - command: git push\n"},
	{"other keys", "---\nmode:   enforce # é\n",
		"---\nmode:   enforce # é\n\nbefore_tool:\n  allow:\n    - command: git push\n"},
	{"empty section", "before_tool: # gate\nmode: enforce\n",
		"before_tool: # gate\n  allow:\n    - command: git push\nmode: enforce\n"},
	{"wide section", "before_tool:\n    # why\n    writable: /srv\n",
		"before_tool:\n    allow:\n      - command: git push\n    # why\n    writable: /srv\n"},
	{"empty list", "before_tool:\n  allow:\n  # - command: x\n",
		"before_tool:\n  allow:\n    - command: git push\n  # - command: x\n"},
	{"list", "before_tool:\n  allow:\n  # why\n  - command: a\n",
		"before_tool:\n  allow:\n  - command: git push\n  # why\n  - command: a\n"},
	{"flow list", "before_tool:\n  allow: [] # none\n", "before_tool:\n  allow: [{command: git push}] # none\n"},
	{"flow section", "before_tool: {writable: é, allow: [{command: a}]}",
		"before_tool: {writable: é, allow: [{command: git push}, {command: a}]}"},
	{"flow section without list", "before_tool: {}\n", "before_tool: {allow: [{command: git push}]}\n"},
	{"JSON", `{"mode": "enforce"}`, `{before_tool: {allow: [{command: git push}]}, "mode": "enforce"}`},
	{"one entry", "before_tool:\n  allow:\n    command: a\n    rule: b\n  writable: c\n",
		"before_tool:\n  allow:\n    - command: git push\n    - command: a\n      rule: b\n  writable: c\n"},
	{"one flow entry", "before_tool:\n  allow: {command: a} # why\n",
		"before_tool:\n  allow:\n    - command: git push\n    - {command: a} # why\n"},
	{"Windows", "\ufeffbefore_tool:\r\n  allow:\r\n    - command: a\r\n",
		"\ufeffbefore_tool:\r\n  allow:\r\n    - command: git push\r\n    - command: a\r\n"},
}

func TestAddKeepsTheLayout(t *testing.T) {
	for _, layout := range layouts {
		got, err := Add([]byte(layout.before), []config.Exception{{Command: "git push"}}, nil)
		if err != nil || string(got) != layout.after {
			t.Errorf("%s: got %q, %v\nwant %q", layout.name, got, err, layout.after)
		}
	}
}

func TestAnyTextStaysOneException(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", " ", "\n", "'", `"`, ": ", "#", "]", "}", ",", "é", "mode: observe",
		strings.Repeat("long ", 30)})
	rapid.Check(t, func(t *rapid.T) {
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		added := config.Exception{Tool: "x" + strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), "") + "x"}
		edited, err := Add([]byte(layout.before), []config.Exception{added}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if cfg, err := config.Parse("", edited, nil); err != nil || cfg.BeforeTool.Allow[0] != added || cfg.Mode == config.Observe {
			t.Fatalf("%s: %v", edited, err)
		}
	})
}

func TestUnusualLayoutIsRefused(t *testing.T) {
	for _, content := range []string{"before_tool: ~\n", "#\r#\rbefore_tool: {}\r", "\xff\xfe#\x00"} {
		if _, err := Add([]byte(content), []config.Exception{{Command: "a"}}, nil); !errors.Is(err, yamledit.ErrLayout) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}
