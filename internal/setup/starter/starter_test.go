package starter_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/checks/command"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/setup/starter"
)

// first returns the configuration that init writes for a project with these files.
func first(t *testing.T, files map[string]string) *config.Config {
	t.Helper()
	root, tree := t.TempDir(), fstest.MapFS{}
	for names, content := range files {
		for name := range strings.FieldsSeq(names) {
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
	}
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	content, _ := starter.Config(root, builtin.All())
	parsed, err := config.Parse("gatepost.yaml", content, builtin.All())
	if err != nil || parsed.Mode != "" {
		t.Fatalf("%v\n%s", err, content)
	}
	return parsed
}

// checksOf returns what checks a file: the commands' lines, and the other checks' names.
func checksOf(cfg *config.Config, name string) (commands, others []string) {
	for _, rule := range cfg.AfterTool {
		for _, use := range rule.Checks {
			switch options, isCommand := use.Options.(*command.Options); {
			case !rule.Match.Matches(name):
			case isCommand:
				commands = append(commands, strings.TrimPrefix(options.Dir+": "+strings.Join(options.Run, " "), ": "))
			default:
				others = append(others, use.Check.Name)
			}
		}
	}
	return commands, others
}

func TestProjectsOwnCommandsAreFound(t *testing.T) {
	const scripts = `{"scripts": {"test": "vitest", "lint": "eslint .", "type-check": "tsc --noEmit"}}`
	for _, test := range []struct {
		files      map[string]string
		file, want string
	}{
		{map[string]string{"go.mod hugo.toml content/a.md": ""}, "go.mod", ""},
		{map[string]string{"a[1]/go.mod a[1]/cmd/main.go": ""}, "a[1]/cmd/main.go", "a[1]: go test ./..."},
		{map[string]string{"node_modules/x/go.mod node_modules/x/x.go": ""}, "node_modules/x/x.go", ""},
		{map[string]string{"go.mod a.go .golangci.yml": "", "Makefile": "test lint:\n"}, "a.go", "go test ./...; golangci-lint run"},
		{map[string]string{"package.json": "\uFEFF" + scripts}, "a.ts", "npm run test; npm run lint; npm run type-check"},
		{
			map[string]string{"package.json": `{"scripts": {"check:lint": "eslint .", "check:type": "tsc"}}`},
			"a.ts", "npm run check:lint; npm run check:type",
		},
		{map[string]string{"package.json": "{broken"}, "a.ts", ""},
		{
			map[string]string{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`},
			"a.js", "",
		},
		{
			map[string]string{"package.json": `{"packageManager": "yarn@4", "scripts": {
				"test": "jest --watch", "test:ci": "jest", "lint": "eslint --fix ."}}`},
			"a.js", "yarn run test:ci",
		},
		{
			map[string]string{
				"package.json": `{"scripts": {"test": "turbo test"}}`, "pnpm-lock.yaml pnpm-workspace.yaml": "",
				"web/package.json examples/one/package.json": scripts,
			},
			"web/a.ts", "pnpm run test; web: pnpm run lint; web: pnpm run type-check",
		},
		{
			map[string]string{"pyproject.toml": "[tool.ruff.lint]\r\n[tool.mypy]\r\n", "uv.lock tests/test_a.py": ""},
			"a.py", "uv run pytest; uv run ruff check --no-fix --force-exclude --output-format concise {files}; uv run mypy {files}",
		},
		{map[string]string{"setup.cfg": "[flake8]\n", "a.py": ""}, "a.py", "flake8 {files}"},
		{map[string]string{"pyproject.toml test/packages/one/test_a.py": ""}, "a.py", ""},
		{map[string]string{"manage.py app/tests.py": ""}, "app/a.py", "python3 manage.py test"},
		{map[string]string{"Cargo.toml core/Cargo.toml": ""}, "core/src/lib.rs", "cargo test --workspace"},
		{map[string]string{"pom.xml mvnw a/pom.xml a/src/A.java": ""}, "a/src/A.java", "./mvnw --batch-mode --quiet test"},
		{map[string]string{"build.gradle.kts src/a/b/c/d/e/f/A.kt": ""}, "src/A.kt", "gradle test"},
		{map[string]string{"Gemfile Rakefile test/test_a.rb": ""}, "a.rb", "bundle exec rake test"},
		{map[string]string{"Gemfile _config.yml": ""}, "a.rb", ""},
		{map[string]string{"Makefile": "lint := x\nunit-test:\ncheck: all\r\n"}, "a.c", "make check"},
		{map[string]string{".pre-commit-config.yaml": ""}, "a.txt", "pre-commit run --files {files}"},
	} {
		commands, others := checksOf(first(t, test.files), test.file)
		if got := strings.Join(commands, "; "); got != test.want {
			t.Errorf("%v: %s is checked by %q, want %q", test.files, test.file, got, test.want)
		}
		runsTests := strings.Contains(test.want, "test") || test.want == "make check"
		if guarded := slices.Contains(others, "tests.intact"); guarded != runsTests {
			t.Errorf("%v: tests.intact is there: %t", test.files, guarded)
		}
	}
}

func TestACommandsOwnSettingsFilesAreListed(t *testing.T) {
	cfg := first(t, map[string]string{
		"web/package.json": `{"packageManager": "pnpm@10", "scripts": {"test": "jest"}}`,
		"web/jest.config.js web/eslint.config.js pytest.ini pyproject.toml test_a.py": "",
	})
	var got []string
	for _, rule := range cfg.AfterTool {
		if options, isCommand := rule.Checks[0].Options.(*command.Options); isCommand {
			got = append(got, options.Settings...)
		}
	}
	if want := []string{"web/jest.config.js", "pytest.ini"}; !slices.Equal(got, want) {
		t.Errorf("the settings are %q, want %q", got, want)
	}
}

func TestSitesAndTerraformAreFound(t *testing.T) {
	cfg := first(
		t,
		map[string]string{"web[1]/hugo.toml": "contentDir = 'articles'", "web[1]/articles/a.md infra/main.tf": ""},
	)
	for name, want := range map[string]string{"web[1]/articles/a.md": "frontmatter.valid", "infra/main.tf": "terraform.plan"} {
		if _, got := checksOf(cfg, name); !slices.Contains(got, want) {
			t.Errorf("%s is checked by %q, without %s", name, got, want)
		}
	}
}

func TestAddContext(t *testing.T) {
	mine := config.Context{Content: "mine"}
	added := config.Context{
		Mode:      config.Prepend,
		Content:   "one: 1\n  # two\n",
		Condition: config.Condition{AgentName: []string{"no"}},
	}
	for before, want := range map[string]config.List[config.Context]{
		"# kept":                             {added},
		"\uFEFFmode: enforce # kept\r\n":     {added},
		"# kept\ncontext:\n":                 {added},
		"context: {content: mine}\n# kept\n": {mine, added},
		"context:\n  - content: mine # kept\nmode: observe\n":      {mine, added},
		"context: [\n  {content: mine}, # kept ]\n]\n":             {mine, added},
		"context:\n- content: |-\n    mine\n# kept\nmode: observe": {mine, added},
		"context:\n  content: mine\n# kept\nmode: observe":         {mine, added},
		"context: [{content: mine}] # kept\n":                      {mine, added},
	} {
		after, err := starter.AddContext([]byte(before), []config.Context{added}, builtin.All())
		if err != nil {
			t.Fatalf("%q: %v", before, err)
		}
		parsed, err := config.Parse("gatepost.yaml", after, builtin.All())
		if err != nil || !cmp.Equal(parsed.Context, want) || !strings.Contains(string(after), "# kept") {
			t.Errorf("%q became %q, %v", before, after, err)
		}
		if again, err := starter.AddContext(after, []config.Context{added}, builtin.All()); err != nil ||
			string(again) != string(after) {
			t.Errorf("%q: a second import gave %q, %v", before, again, err)
		}
	}
}
