package starter

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
)

func goCommands(f *folder) (found []command) {
	if !f.has("go.mod") || !f.holds("*.go") { // A go.mod alone may be a Hugo module's.
		return nil
	}
	found = append(found, newCommand(test, "go-test", "go test ./...", "**/*.go", "go.mod"))
	if f.nearest(".golangci.*") != "" {
		found = append(found, newCommand(lint, "golangci-lint", "golangci-lint run", "**/*.go"))
	}
	for i := range found {
		found[i].alone = true
	}
	return found
}

func nodeCommands(f *folder) (found []command) {
	var manifest struct {
		Scripts        map[string]string
		PackageManager string
		Workspaces     any
	}
	if json.Unmarshal([]byte(f.text("package.json")), &manifest) != nil {
		return nil
	}
	named, _, _ := strings.Cut(manifest.PackageManager, "@")
	lock := f.nearest("pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json")
	managers := []string{"pnpm", "yarn", "bun", "npm"}
	at := slices.IndexFunc(managers, func(name string) bool { return strings.HasPrefix(cmp.Or(named, lock), name) })
	manager := "npm"
	if at >= 0 {
		manager = managers[at]
	}
	for _, wanted := range []struct {
		kind    kind
		scripts []string
	}{
		{test, []string{"test", "test:unit", "test:run", "test:ci"}},
		{lint, []string{"lint", "lint:check", "check:lint", "lint:ci", "test:lint", "lint:js", "eslint"}},
		{types, []string{
			"typecheck", "type-check", "check-types", "check:types", "check:type", "types:check", "lint:types",
			"test:types", "tsc",
		}},
	} {
		at := slices.IndexFunc(wanted.scripts, func(name string) bool { return onlyChecks(manifest.Scripts[name]) })
		if at < 0 {
			continue
		}
		script := wanted.scripts[at]
		c := newCommand(wanted.kind, manager+"-"+string(wanted.kind), manager+" run "+script,
			"**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro}", "**/package.json")
		c.Options.Env = map[string]string{"CI": "true"} // Test runners then end in place of watching.
		c.alone = manifest.Workspaces == nil && !f.has("pnpm-workspace.yaml")
		found = append(found, c)
	}
	return found
}

// onlyChecks reports whether a package script does something, ends, and changes no files.
func onlyChecks(script string) bool {
	other := regexp.MustCompile(`no test specified|^(echo|exit|true)\b[^&|;]*$|--(fix|write|watch|watchAll)( |$)`)
	return script != "" && !other.MatchString(script)
}

func pythonCommands(f *folder) (found []command) {
	manifests := []string{
		"pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini", "requirements*.txt", "Pipfile",
	}
	if !f.has(manifests...) && (f.parent != nil || !f.has("*.py")) || !f.holds("*.py") {
		return nil
	}
	settings := f.text(manifests...)
	prefix := map[string]string{
		"uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run ", "Pipfile": "pipenv run ",
	}[f.nearest("uv.lock", "poetry.lock", "pdm.lock", "Pipfile")]
	namesPytest := strings.Contains(settings, "pytest")
	switch {
	case !f.holds("test*.py", "*_test.py"):
	case f.has("manage.py") && !namesPytest:
		found = append(found, newCommand(test, "django-test", prefix+"python3 manage.py test", "**/*.py"))
	case namesPytest || f.hasPythonTests(): // pytest runs unittest's tests too.
		found = append(found, newCommand(test, "pytest", prefix+"pytest", "**/*.py"))
	}
	for _, tool := range []struct {
		kind              kind
		name, args, files string
	}{
		{lint, "ruff", " check --no-fix --force-exclude --output-format concise", "ruff.toml .ruff.toml"},
		{lint, "flake8", "", ".flake8"},
		{types, "mypy", "", "mypy.ini .mypy.ini"},
		{types, "pyright", "", "pyrightconfig.json"},
	} {
		section := regexp.MustCompile(`(?m)^\[(tool\.)?` + tool.name + `[].]`)
		if f.has(strings.Fields(tool.files)...) || section.MatchString(settings) {
			found = append(found, newCommand(tool.kind, tool.name, prefix+tool.name+tool.args+" {files}", "**/*.py"))
		}
	}
	return found
}

// hasPythonTests reports whether the folder, or its folder for tests, has any of its own.
func (f *folder) hasPythonTests() bool {
	return slices.ContainsFunc(append([]*folder{f}, f.children...), func(place *folder) bool {
		named := path.Base(place.dir) == "tests" || path.Base(place.dir) == "test"
		return (place == f || named) && place.has("test*.py", "*_test.py", "conftest.py")
	})
}

func cargoCommands(f *folder) (found []command) {
	if !f.has("Cargo.toml") {
		return nil
	}
	globs := []string{"**/*.rs", "**/Cargo.toml"}
	found = append(found, newCommand(test, "cargo-test", "cargo test --workspace", globs...))
	if f.has("clippy.toml", ".clippy.toml") || strings.Contains(f.text("Cargo.toml", "rust-toolchain*"), "clippy") {
		found = append(found, newCommand(lint, "clippy", "cargo clippy --workspace --message-format short", globs...))
	}
	return found
}

func javaCommands(f *folder) []command {
	program := func(wrapper, installed string) string {
		if f.has(wrapper) {
			return "./" + wrapper
		}
		return installed
	}
	const sources = "**/*.{java,kt,scala,groovy}"
	switch {
	case !f.holds("*.java", "*.kt") && !slices.ContainsFunc(f.children, func(c *folder) bool {
		return path.Base(c.dir) == "src" || c.has("pom.xml", "build.gradle*") // Packages may lie too deep to be seen.
	}):
	case f.has("pom.xml"):
		return []command{newCommand(test, "maven-test", program("mvnw", "mvn")+" --batch-mode --quiet test",
			sources, "pom.xml")}
	case f.has("build.gradle*", "settings.gradle*"):
		return []command{newCommand(test, "gradle-test", program("gradlew", "gradle")+" test", sources)}
	}
	return nil
}

func rubyCommands(f *folder) (found []command) {
	if !f.has("Gemfile") {
		return nil
	}
	switch {
	case f.holds("*_spec.rb"):
		found = append(found, newCommand(test, "rspec", "bundle exec rspec", "**/*.rb"))
	case f.has("Rakefile") && f.holds("*_test.rb", "test_*.rb"):
		found = append(found, newCommand(test, "rake-test", "bundle exec rake test", "**/*.rb"))
	}
	if f.has(".rubocop.yml") {
		found = append(found, newCommand(lint, "rubocop",
			"bundle exec rubocop --format emacs --force-exclusion {files}", "**/*.rb"))
	}
	return found
}

func makeCommands(f *folder) (found []command) {
	makefile := f.text("Makefile", "makefile", "GNUmakefile")
	for _, wanted := range []struct {
		kind    kind
		targets []string
	}{
		{test, []string{"test", "tests", "check"}},
		{lint, []string{"lint"}},
		{types, []string{"typecheck", "type-check"}},
	} {
		at := slices.IndexFunc(wanted.targets, func(target string) bool {
			return regexp.MustCompile(`(?m)^([\w-]+ +)*` + target + `( +[\w-]+)* *::?([^=:]|$)`).MatchString(makefile)
		})
		if at >= 0 {
			target := wanted.targets[at]
			found = append(found, newCommand(wanted.kind, "make-"+target, "make "+target, "**", "!**/*.md"))
		}
	}
	return found
}
