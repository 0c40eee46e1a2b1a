package facts

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/gatepost/gatepost/internal/base/recipe"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// taskRunner returns the code for a program that runs a project's tasks, or nil.
func (c *call) taskRunner() func() {
	switch manager, _, _ := strings.Cut(c.args.Name, "."); {
	case c.args.Is("peel"):
		return nil
	case manager == "make":
		return func() { c.runRecipes(recipe.Make, false, "GNUmakefile", "makefile", "Makefile") }
	case manager == "just":
		return func() { c.runRecipes(recipe.Just, true, "justfile", "Justfile", ".justfile") }
	case manager == "task":
		return func() {
			c.runRecipes(recipe.Task, true, "Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml")
		}
	case manager == "npm-run-all" || manager == "turbo":
		return c.runScripts
	case manager == "npm" || manager == "pnpm" || manager == "yarn" || manager == "bun" || manager == "composer" ||
		c.args.Name == "deno.task":
		return c.packageManager
	}
	return nil
}

// readProjectFile returns a file that defines tasks, as the command would find it.
func (c *call) readProjectFile(file string) (string, bool) {
	if text, ok := c.written[file]; ok {
		if part, appended := c.session.Sole(strings.SplitN(text, "\n", 2)[0]); appended && part.File != "" {
			before, _ := c.places.ReadFile(part.File, MaxScriptBytes)
			_, after, _ := strings.Cut(text, "\n")
			return before + "\n" + after, true
		}
		return c.visible(text)
	}
	text, err := c.places.ReadFile(file, MaxScriptBytes)
	if errors.Is(err, place.ErrTooLarge) {
		c.session.Exceed(MaxScriptBytes, "bytes in a script")
	}
	return text, err == nil && c.session.Spend(0, len(text))
}

// nearest finds one of the named files in the working folder or, with climb, the
// nearest folder above it.
func (c *call) nearest(climb bool, names ...string) (file, text string, ok bool) {
	dir, local := c.resolve(reach{dir: c.Dir, name: "."}, Use)
	for local && shell.Known(dir) {
		for _, name := range names {
			file = c.places.Resolve(dir, name)
			if text, ok = c.readProjectFile(file); ok {
				return c.places.Join(dir, name), text, true
			}
		}
		local, dir = climb && strings.Count(dir, "/") > 1, path.Dir(dir)
	}
	return "", "", false
}

// runRecipes follows the targets of make, just or task.
func (c *call) runRecipes(read func(string, recipe.Run) []recipe.Step, climb bool, names ...string) {
	c.touchFiles()
	defer func() { c.print(c.output()) }()
	if c.args.Is("dry") || c.asksOnly() || c.startOthers() {
		return
	}
	given := c.args.Value(usage.Taskfile)
	if given != "" {
		climb, names = false, []string{given}
	}
	file, text, ok := c.nearest(climb, names...)
	if namesInput(given) {
		file = given
		text, ok = c.visible(c.In.Text())
	}
	if !ok {
		return
	}
	runner := *c
	runner.In = noInput()
	runner.setVariables()
	if climb && !c.isRemote() {
		runner.Dir = path.Dir(file)
	}
	for _, step := range read(text, runner.recipeRun(file)) {
		runner.runTask(c.scriptName(file)+"#"+c.session.Spell(step.Target), step.Code)
	}
}

func (c *call) recipeRun(file string) recipe.Run {
	variables := map[string]string{}
	for _, assignment := range c.args.Values(usage.Env) {
		name, value, _ := strings.Cut(assignment, "=")
		variables[name] = value
	}
	return recipe.Run{
		Words: c.args.Operands, Variables: variables, Dir: c.Dir, Unknown: c.session.Derive("$(…)"),
		Environment: func(name string) string {
			if value := c.variable(name); value != c.session.Variable(name) {
				return value
			}
			return c.session.Optional(name)
		},
		Output: func(code string) string {
			capturing := *c
			capturing.Out = shell.NewStream(shell.Capture, "")
			capturing.runTask(c.scriptName(file), code)
			return cmp.Or(capturing.Out.Text(), c.result())
		},
		Spend: func(bytes int) bool { return c.session.Spend(0, bytes) },
		Exists: func(name string) bool {
			return !c.args.Has("-B", "--always-make") && c.places.Exists(c.places.Resolve(c.Dir, name))
		},
		Include: func(name string) string {
			if isEnvFile(name) {
				return ""
			}
			text, _ := c.readProjectFile(c.places.Resolve(c.Dir, name))
			return text
		},
	}
}

// runTask follows the shell text of a named task.
func (c *call) runTask(name, code string) {
	if in, ok := c.under(c.name).inScript(name); ok {
		c.newShell(in, "sh", []string{}).Run(code)
	}
}
