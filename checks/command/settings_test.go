package command

import (
	"slices"
	"strings"
	"testing"
)

func TestNamedFiles(t *testing.T) {
	for line, want := range map[string]string{
		"sh|tools/test.sh":                                "tools/test.sh",
		"./check|{files}":                                 "check",
		`pwsh|-NoProfile|-File|tools\check.ps1`:           "tools/check.ps1",
		"bash|-euo|pipefail|check":                        "check",
		"uv|run|python3.12|-u|lint.py|src":                "lint.py",
		"uv|run|lint.py":                                  "lint.py",
		"python|-m|tools.lint":                            "tools/lint tools/lint.py",
		"env|A=b/c|timeout|10|bin/lint|docs/a.md":         "bin/lint",
		"deno|run|-A|check.ts":                            "check.ts",
		"go|run|./tools/vet|./...":                        "tools/vet",
		"sh|-ec|make gen && ./t.sh 'x'; node \"lint.js\"": "lint.js t.sh",
		"conftest|test|{files}":                           "conftest.toml policy",
		"conftest|test|-p|a|--policy=b|{files}":           "a b conftest.toml",
		"eslint|-c|strict.js|src":                         "strict.js",
		"vale|--config=style/vale.ini|content":            "style/vale.ini",
		"awk|-f|rules.awk|{files}":                        "rules.awk",

		"node_modules/.bin/eslint|{files}": "",
		"go|test|./...":                    "",
		"golangci-lint|run|./pkg":          "",
		"python|-m|pytest|tests/a.py":      "",
		"shellcheck|deploy.sh":             "",
		"sh|-n|{files}":                    "",
		"node|--test|test/a.js":            "",
		"cargo|test|-p|core":               "",
		"/usr/bin/env|true":                "",
		"sh|../outside.sh":                 "",
	} {
		names := (&Options{Run: strings.Split(line, "|")}).namedFiles(t.TempDir())
		slices.Sort(names)
		if got := strings.Join(slices.Compact(names), " "); got != want {
			t.Errorf("%s names %q, want %q", line, got, want)
		}
	}
	if got := (&Options{Run: []string{"sh", "../t.sh"}, Dir: "a/b"}).namedFiles(""); !slices.Equal(
		got,
		[]string{"a/t.sh"},
	) {
		t.Errorf("from another folder: %q", got)
	}
}
