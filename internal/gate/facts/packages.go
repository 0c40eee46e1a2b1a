package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// maxWorkspaces bounds the packages of a monorepo that one pattern matches.
const maxWorkspaces = 256

// manifest is a package.json, or a file like it.
type manifest struct{ file, text string }

func (m manifest) scripts() gjson.Result {
	if strings.HasPrefix(path.Base(m.file), "deno.") {
		return gjson.Get(m.text, "tasks")
	}
	return gjson.Get(m.text, "scripts")
}

// script returns the shell text of a script, or "".
func (m manifest) script(name string) (code string) {
	m.scripts().ForEach(func(key, value gjson.Result) bool {
		if key.Str == name {
			code = cmp.Or(value.Str, value.Get("command").Str)
			for _, line := range value.Array() {
				if value.IsArray() {
					code += line.Str + "\n"
				}
			}
		}
		return true // As in JSON.parse, the last of equal keys wins.
	})
	if strings.HasPrefix(code, "@") {
		return strings.ReplaceAll("\n"+code, "\n@", "\ncomposer ")
	}
	return code
}

// packageManager follows the scripts and programs that npm and its like start.
func (c *call) packageManager() {
	c.touchFiles()
	defer func() { c.print(c.output()) }()
	words := c.args.Rest
	if words == nil {
		words = c.args.Operands
	}
	switch explicit := strings.Contains(c.args.Name, ".") && c.args.Name != "yarn.workspace"; {
	case len(c.args.Values(usage.Inline)) > 0:
		c.runInline("node", c.args.Value(usage.Inline), words)
	case c.asksOnly() && (!explicit || !slices.Contains(c.Words, "--")):
	case len(words) == 0 && c.name == "yarn":
		c.install()
	case len(words) == 0 || explicit && c.args.Rest == nil:
	case c.args.Name == "npm.create":
		c.scaffold(words)
	case explicit:
		c.scriptOrProgram(words)
	case slices.Contains([]string{"install", "i", "ci", "add", "update", "uninstall", "remove"}, words[0]):
		c.install()
	case c.name == "npm" && slices.Contains([]string{"test", "t", "start", "stop", "restart"}, words[0]):
		args := c.Words[slices.Index(c.Words, words[0])+1:]
		if words[0] == "t" {
			words = []string{"test"}
		}
		c.packageScript(words[0], args)
	case words[0] == "version" && len(words) > 1:
		c.packageScript("version", nil)
	case c.name != "npm" && !isManagerCommand(words[0]):
		c.scriptOrProgram(words)
	}
}

// scaffold follows the program that npm create starts, if it is told to empty its folder.
func (c *call) scaffold(words []string) {
	name, _, _ := strings.Cut(path.Base(strings.TrimPrefix(words[0], "@")), "@")
	args := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return word == "--" })
	if usage.Parse(scaffolders, args).Is("empties") {
		c.start(append([]string{"create-" + name}, args...), c.In)
	}
}

// isManagerCommand reports whether pnpm, yarn, bun or composer would take a word
// for a command of its own before a script or program.
func isManagerCommand(word string) bool {
	const commands = " audit bin cache config create dedupe env global help import info init licenses link list" +
		" login logout ls npm outdated owner pack patch plugin pm prune publish rebuild require rm root set setup" +
		" show store tag unlink unpublish up upgrade version view why "
	return strings.Contains(commands, " "+word+" ")
}

// install follows the project's own scripts that run when dependencies are
// installed.
func (c *call) install() {
	if c.args.Has("-g", "--global", "--dry-run") {
		return
	}
	if c.workHere(); c.args.Is("bare") || len(c.args.Operands) > 1 {
		return
	}
	for _, m := range c.manifests() {
		c.runScript(m, "install", nil)
		c.runScript(m, "prepare", nil)
	}
}

// scriptOrProgram runs a script or, for the managers that fall back on it, the
// dependency's program of that name.
func (c *call) scriptOrProgram(words []string) {
	if c.packageScript(words[0], words[1:]) || c.name == "npm" || c.name == "composer" || c.name == "deno" {
		return
	}
	switch {
	case c.name == "pnpm" && c.args.Name == "pnpm.run":
	case c.name == "bun" && path.Ext(words[0]) != "":
		c.scriptCall(words).runFile("node")
	case len(words) > 1 && (words[0] == "run" || words[0] == "exec"):
		c.scriptOrProgram(words[1:])
	default:
		c.start(words, c.In)
	}
}

// packageScript follows a script in each package that the command selects, and
// reports whether any has it.
func (c *call) packageScript(name string, args []string) (found bool) {
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		args = slices.Delete(slices.Clone(args), dashes, dashes+1)
		if c.name == "npm" {
			args = append(withoutOptions(args[:dashes]), args[dashes:]...)
		}
	} else if c.name == "npm" {
		args = withoutOptions(args)
	}
	for _, m := range c.manifests() {
		if !shell.Known(name) {
			c.cannotSee(UnknownProgram, name)
		}
		found = found || m.script(name) != ""
		c.runScript(m, name, args)
	}
	return found
}

// withoutOptions drops the flags, which npm keeps for itself.
func withoutOptions(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// runScript follows a script, with those that run before and after it.
func (c *call) runScript(m manifest, name string, args []string) {
	runner := *c
	if !c.isRemote() {
		runner.Dir = path.Dir(m.file)
	}
	for _, stage := range [...]string{"pre" + name, name, "post" + name} {
		code := m.script(stage)
		if code == "" || stage != name && c.args.Is("bare") {
			continue
		}
		if stage == name && len(args) > 0 {
			code += " " + bash.Quote(args...)
		}
		runner.runTask(c.scriptName(m.file)+"#"+stage, code)
	}
}

// runScripts follows npm-run-all, turbo and lerna, which take patterns of names.
func (c *call) runScripts() {
	for _, m := range c.manifests() {
		m.scripts().ForEach(func(key, _ gjson.Result) bool {
			if slices.ContainsFunc(c.args.Operands, func(pattern string) bool {
				pattern, _, _ = strings.Cut(pattern, " ")
				matched, _ := path.Match(pattern, key.Str)
				return matched
			}) {
				c.runScript(m, key.Str, nil)
			}
			return true
		})
	}
	c.print(c.output())
}

// manifests returns the packages that the command acts on.
func (c *call) manifests() []manifest {
	names := []string{"package.json"}
	switch c.name {
	case "composer":
		names = []string{"composer.json"}
	case "deno":
		names = []string{"deno.json", "deno.jsonc", "package.json"}
	}
	file, text, ok := c.nearest(true, names...)
	if !ok {
		return nil
	}
	root := manifest{file, strings.TrimPrefix(text, "\ufeff")}
	selectors := c.args.Values(usage.Workspace)
	if len(selectors) == 0 && !c.args.Is("all") {
		return []manifest{root}
	}
	all := c.workspaces(root)
	selected := slices.DeleteFunc(slices.Clone(all), func(m manifest) bool {
		return !slices.ContainsFunc(selectors, func(selector string) bool {
			name := gjson.Get(m.text, "name").Str
			return selector == name || selector == path.Base(name) || c.places.Join(c.Dir, selector) == path.Dir(m.file)
		})
	})
	switch {
	case len(selected) > 0 && len(selected) >= len(selectors):
		return selected
	case len(all) > 0:
		return all // A selector that is not a plain name could pick any of them.
	}
	return []manifest{root}
}

func (c *call) workspaces(root manifest) (found []manifest) {
	dir := path.Dir(root.file)
	var listed struct{ Packages []string }
	if text, ok := c.readProjectFile(dir + "/pnpm-workspace.yaml"); ok && yaml.Unmarshal([]byte(text), &listed) != nil {
		return nil
	}
	for _, pattern := range slices.Concat(gjson.Get(root.text, "workspaces").Array(),
		gjson.Get(root.text, "workspaces.packages").Array()) {
		listed.Packages = append(listed.Packages, pattern.Str)
	}
	for _, pattern := range listed.Packages {
		for _, file := range c.places.Glob(path.Join(dir, strings.ReplaceAll(pattern, "**", "*"), "package.json"),
			maxWorkspaces) {
			if text, ok := c.readProjectFile(file); ok && pattern != "" {
				found = append(found, manifest{file, strings.TrimPrefix(text, "\ufeff")})
			}
		}
	}
	return found
}
