package starter

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

// kind is what a command finds out.
type kind string

const (
	test  kind = "test"
	lint  kind = "lint"
	types kind = "types"
)

// command is one of the project's own ways to check its files.
type command struct {
	// Globs say which files it checks. A finder gives them within the command's folder.
	Globs   []string
	Options commandOptions
	kind    kind
	// alone says that it does not cover the packages in subfolders.
	alone bool
}

// commandOptions are those of the command check.
type commandOptions struct {
	Name string            `yaml:"name"`
	Run  []string          `yaml:"run"`
	Dir  string            `yaml:"dir,omitempty"`
	Env  map[string]string `yaml:"env,omitempty"`
	// Settings are relative to the project.
	Settings []string `yaml:"settings,omitempty"`
}

func newCommand(kind kind, name, line string, globs ...string) command {
	return command{Globs: globs, Options: commandOptions{Name: name, Run: strings.Fields(line)}, kind: kind}
}

// findCommands returns the tests, linters and type checks that the project has set up.
// A command at the top of a workspace stands for the same kind in its packages.
func findCommands(folders []*folder) (found []command) {
	for _, find := range []func(*folder) []command{
		goCommands, nodeCommands, pythonCommands, cargoCommands, javaCommands, rubyCommands,
	} {
		covered := map[*folder][]kind{}
		for _, f := range folders {
			covered[f] = slices.Clone(covered[f.parent])
			for _, c := range find(f) {
				if slices.Contains(covered[f.parent], c.kind) || isSample(f) {
					continue
				}
				if found = append(found, c.in(f).withSettings(f, c.Options.Name)); !c.alone {
					covered[f] = append(covered[f], c.kind)
				}
			}
		}
	}
	// A make target usually wraps one of the commands above, so it only fills a gap.
	for _, c := range makeCommands(folders[0]) {
		if !slices.ContainsFunc(found, func(other command) bool { return other.kind == c.kind }) {
			found = append(found, c)
		}
	}
	if folders[0].has(".pre-commit-config.yaml") {
		c := newCommand(lint, "pre-commit", "pre-commit run --files {files}", "**")
		c.Options.Env = map[string]string{"SKIP": "gatepost"} // Or each would start the other without end.
		found = append(found, c.withSettings(folders[0], c.Options.Name))
	}
	return found
}

// settingsFiles holds, by the end of a command's name, the files that exist only to configure it.
// A file with other jobs too, such as pyproject.toml, would need approval too often.
var settingsFiles = [][2]string{
	{"pytest", "pytest.ini"},
	{"ruff", "ruff.toml .ruff.toml"},
	{"flake8", ".flake8"},
	{"mypy", "mypy.ini .mypy.ini"},
	{"pyright", "pyrightconfig.json"},
	{"clippy", "clippy.toml .clippy.toml"},
	{"rspec", ".rspec"},
	{"rubocop", ".rubocop*.yml"},
	{"pre-commit", ".pre-commit-config.yaml"},
	{"golangci-lint", ".golangci.*"},
	{"npm-test yarn-test bun-test", "jest.config.* vitest.config.* .mocharc*"},
	{"npm-lint yarn-lint bun-lint", "eslint.config.* .eslintrc* .eslintignore"},
}

// withSettings adds the folder's files that configure the command of this name.
func (c command) withSettings(f *folder, name string) command {
	for _, entry := range settingsFiles {
		endsName := func(end string) bool { return strings.HasSuffix(name, end) }
		if !slices.ContainsFunc(strings.Fields(entry[0]), endsName) {
			continue
		}
		for _, file := range f.names {
			if anyMatches([]string{file}, strings.Fields(entry[1])) {
				c.Options.Settings = append(c.Options.Settings, checks.EscapeGlob(path.Join(f.dir, file)))
			}
		}
	}
	return c
}

// isSample reports whether a package in the folder is there to be read or tested, and not built.
func isSample(f *folder) bool {
	samples := strings.Fields("example examples samples template templates test tests bench benchmarks")
	isSampleName := func(name string) bool { return slices.Contains(samples, name) }
	return slices.ContainsFunc(strings.Split(f.dir, "/"), isSampleName)
}

// in returns the command for a folder, under a name that tells it from those of other folders.
func (c command) in(f *folder) command {
	if f.dir == "." {
		return c
	}
	c.Globs = slices.Clone(c.Globs)
	for i, glob := range c.Globs {
		c.Globs[i] = path.Join(checks.EscapeGlob(f.dir), glob)
	}
	c.Options.Dir = f.dir
	c.Options.Name += "-" + strings.NewReplacer("/", "-", " ", "-", ",", "-").Replace(f.dir)
	return c
}
