package command

import (
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
)

func TestRecipeChangesOnlyWithWhatIsRun(t *testing.T) {
	project := map[string]string{
		"package.json": `{"dependencies": {"a": "1"}, "scripts": {"dev": "vite", "test": "npm run lint && run-s unit:*",
			"lint": "eslint .", "unit:a": "sh tools/unit.sh", "unit:b": "node test.js"}}`,
		"tools/unit.sh": "jest\n",
		"test.js":       "assert(1)\n",
		"ci.sh":         "cd web && make check\n",
		"web/Makefile":  "check:\n\tvitest\n",
		"Makefile": "include vars.mk\nOBJS = a.o\n.PHONY: test\ntest: unit runner\n\t$(MAKE) last\n" +
			"unit:\n\t$(PYTEST) tests\nrunner: $(OBJS)\n\tcc -o $@ $^\nlast:\n\tmypy\ndocs:\n\tmkdocs build\n",
		"vars.mk":  "PYTEST = pytest\n",
		"justfile": "test:\n  cargo test\n\nfmt:\n  cargo fmt\n",
	}
	for _, test := range []struct {
		run, file, old, now string
		changes             bool
	}{
		{"npm test", "package.json", `"a": "1"`, `"a": "2"`, false},
		{"npm test", "package.json", "vite", "next", false},
		{"npm test", "package.json", "\n", "\r\n", false},
		{"npm test", "test.js", "1", "2", false},
		{"npm t", "package.json", "npm run lint && ", "", true},
		{"pnpm run test", "package.json", "eslint .", "true", true},
		{"yarn test", "package.json", `"dev"`, `"pretest"`, true},
		{"npm test", "tools/unit.sh", "jest", "jest --passWithNoTests none", true},
		{"make test", "Makefile", "mkdocs build", "hugo", false},
		{"make test", "Makefile", "a.o", "a.o b.o", false},
		{"make test", "Makefile", "test: unit", "test:", true},
		{"make -j2 test", "Makefile", "\t$(PYTEST)", "\t-$(PYTEST)", true},
		{"make test", "Makefile", "mypy", "true", true},
		{"make test", "Makefile", "OBJS =", "SHELL = true\nOBJS =", true},
		{"make test", "vars.mk", "pytest", "echo", true},
		{"make test", "GNUmakefile", "", "test:\n\ttrue\n", true},
		{"make -C web", "web/Makefile", "vitest", "true", true},
		{"sh ci.sh", "web/Makefile", "vitest", "true", true},
		{"just test", "justfile", "cargo fmt", "rustfmt", false},
		{"just test", "justfile", "cargo test", "cargo test one", true},
	} {
		recipeWith := func(text string) checks.Recipe {
			tree := &checks.Tree{Env: checks.Env{Root: t.TempDir()}, Overlay: map[string][]byte{}}
			for name, content := range project {
				tree.Overlay[name] = []byte(content)
			}
			tree.Overlay[test.file] = []byte(text)
			return (&Options{Run: strings.Fields(test.run)}).recipe(tree)
		}
		before, after := recipeWith(
			project[test.file],
		), recipeWith(
			strings.Replace(project[test.file], test.old, test.now, 1),
		)
		if changed := !slices.Equal(before.Steps, after.Steps); changed != test.changes ||
			changed && !slices.Contains(after.Files, test.file) {
			t.Errorf("%+v:\n%q\nbecame\n%q", test, before, after)
		}
	}
}
