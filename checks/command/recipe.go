package command

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/recipe"
	"github.com/gatepost/gatepost/internal/base/text"
)

// maxRecipeWork bounds the bytes that are expanded for one recipe.
const maxRecipeWork = 16 << 20

// recipe returns the package scripts, targets and shell scripts that the command
// line leads to. It errs towards taking in too much.
func (o *Options) recipe(tree *checks.Tree) checks.Recipe {
	f := &follower{tree: tree, seen: map[string]bool{}}
	for _, name := range o.namedFiles(tree.Root) { // They are settings, so only what they start is added.
		if text := f.shellScript(name); text != "" {
			f.seen[name] = true
			f.shell(o.dir(), text)
		}
	}
	f.command(o.dir(), o.Run)
	return f.Recipe
}

// follower gathers a recipe.
type follower struct {
	checks.Recipe
	tree *checks.Tree
	seen map[string]bool
	work int
}

// read returns a file's text, or "" if the project has none of that name.
func (f *follower) read(name string) string {
	if !filepath.IsLocal(name) || isInstalled(name) {
		return ""
	}
	f.Files = append(f.Files, name)
	content, _ := f.tree.ReadFile(name)
	return strings.ReplaceAll(string(text.UTF8(content)), "\r\n", "\n")
}

var shebang = lazy.Regexp(`^#!.*\b(ba|da|k|z)?sh\b`)

// shellScript leaves other languages out, as such a file is often the tests themselves.
func (f *follower) shellScript(name string) string {
	extension := path.Ext(name)
	if extension != "" && extension != ".sh" && extension != ".bash" {
		return ""
	}
	if text := f.read(name); extension != "" || shebang.Get().MatchString(text) {
		return text
	}
	return ""
}

// add takes in shell text that runs in a folder, and what that leads to.
func (f *follower) add(dir, name, code string) {
	step := name + ": " + strings.TrimSpace(code)
	if key := dir + "\x00" + step; !f.seen[key] {
		f.seen[key], f.Steps = true, append(f.Steps, step)
		f.shell(dir, code)
	}
}

func (f *follower) shell(dir, code string) {
	moved := dir
	for _, words := range commandsOf(code) {
		if len(words) == 2 && words[0] == "cd" {
			moved = path.Join(moved, words[1])
		}
		if f.command(dir, words); moved != dir { // The move may have ended with a subshell.
			f.command(moved, words)
		}
	}
}

func (f *follower) command(dir string, argv []string) {
	if f.work += len(argv) + 512; f.work > maxRecipeWork {
		return
	}
	for _, word := range obeyed(argv) {
		if name := path.Join(dir, checks.CleanName(word)); !f.seen[name] {
			if text := f.shellScript(name); text != "" {
				f.add(dir, name, text)
			}
		}
	}
	for i, word := range argv {
		args := argv[i+1:]
		within := func(options ...string) string {
			return path.Join(append([]string{dir}, valuesOf(args, options...)...)...)
		}
		switch program := strings.TrimSuffix(programName(word), ".cmd"); program {
		case "npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", "concurrently":
			f.scripts(path.Join(within("--prefix", "--dir", "--cwd", "-C"), "package.json"), args)
		case "composer":
			f.scripts(path.Join(dir, "composer.json"), args)
		case "make", "gmake":
			f.targets(recipe.Make, within("-C", "--directory"), args, "GNUmakefile", "makefile", "Makefile")
		case "just":
			f.targets(recipe.Just, dir, args, "justfile", "Justfile", ".justfile")
		case "task":
			f.targets(recipe.Task, dir, args, "Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml")
		default:
			if isShell(program) && len(args) > 1 && strings.HasPrefix(args[0], "-") && strings.HasSuffix(args[0], "c") {
				f.shell(dir, args[1])
			}
		}
	}
}

// scripts takes in each package script that an argument names, with those that run before and after it.
func (f *follower) scripts(file string, args []string) {
	var manifest struct{ Scripts map[string]any }
	_ = json.Unmarshal([]byte(f.read(file)), &manifest) // A broken file runs nothing.
	if slices.Contains(args, "t") {
		args = append(slices.Clip(args), "test")
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		if slices.ContainsFunc(args, func(arg string) bool {
			arg = strings.TrimPrefix(arg, "npm:")
			matches, _ := path.Match(arg, name)
			return matches || name == "pre"+arg || name == "post"+arg
		}) {
			f.add(path.Dir(file), name, fmt.Sprint(manifest.Scripts[name]))
		}
	}
}

var (
	// ignoresFailure is a recipe's leading minus, which the readers drop.
	ignoresFailure = lazy.Regexp(`(?m)^(\t[@+]*)-`)
	affectsAll     = lazy.Regexp(`(?m)^(export +)?(\.IGNORE|\.ONESHELL|\.SHELLFLAGS|SHELL|MAKEFLAGS|set shell)\b.*`)
	phony          = lazy.Regexp(`(?m)^\.PHONY *:(?:.|\\\n)*`)
)

// targets takes in what make or a like program runs. The rules that build files
// are left out, as they change with every source file that is added.
func (f *follower) targets(steps func(string, recipe.Run) []recipe.Step, dir string, args []string, names ...string) {
	if given := valuesOf(args, "-f", "--file", "--justfile", "--taskfile"); given != nil {
		names = given
	}
	all := ""
	read := func(name string) string {
		text := ignoresFailure.Get().ReplaceAllString(f.read(path.Join(dir, name)), "${1}ignoring failure: ")
		all += text + "\n"
		return text
	}
	run := recipe.Run{
		Variables: map[string]string{"MAKE": "make"}, Dir: ".", Unknown: "…", Include: read,
		Environment: func(name string) string { return "$" + name },
		Output:      func(code string) string { return "$(" + code + ")" },
		Spend:       func(bytes int) bool { f.work += bytes; return f.work <= maxRecipeWork },
		Exists:      func(string) bool { return false },
	}
	values := valuesOf(args, "-f", "--file", "--justfile", "--taskfile", "-C", "--directory")
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !slices.Contains(values, arg) {
			run.Words = append(run.Words, arg)
		}
	}
	text := ""
	for i := 0; i < len(names) && text == ""; i++ {
		text = read(names[i])
	}
	found := steps(text, run)
	kept := slices.Concat(run.Words, strings.Fields(strings.Join(phony.Get().FindAllString(all, -1), " ")))
	for _, step := range found {
		isTask := slices.Contains(kept, step.Target) || !strings.Contains(step.Code, "-o "+step.Target) &&
			!strings.ContainsAny(step.Target, "./")
		if isTask {
			f.add(dir, step.Target, step.Code)
		}
	}
	f.Steps = append(f.Steps, affectsAll.Get().FindAllString(all, -1)...)
	if f.work > maxRecipeWork { // What could not be followed counts as a whole.
		f.Steps = append(f.Steps, all)
	}
}
