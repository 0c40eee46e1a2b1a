package facts

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// call is one command whose facts are being found.
type call struct {
	frame
	shell.Call
	// name is the bare program name.
	name string
	args *usage.Parsed
	// startDir is the folder it was started in, before any flag changed Dir.
	startDir string
	// index is its place among the commands, once it has one.
	index int
	// earlier is what the commands before it may have changed.
	earlier effects
	// lets is how much of its input it lets through, and reach how much of its
	// output can be seen.
	lets, reach visibility
	// tracesShell is set for a shell that is told to print its commands.
	tracesShell bool
}

func (c *call) run() {
	if len(c.Words) > 1 && c.Words[0] == "--" {
		c.Words = c.Words[1:] // The keyword time leaves it there.
	}
	c.name, c.startDir = programName(c.original()), c.Dir
	if subcommand, ok := strings.CutPrefix(c.name, "git-"); ok && strings.Contains(c.Words[0], "git-core/") {
		c.name, c.Words = "git", slices.Concat([]string{"git", subcommand}, c.Words[1:])
	}
	if c.Traced {
		c.expose(strings.Join(c.Words, " "), Printed, NoCommand)
	}
	if !shell.Known(c.name) || place.HasWildcard(c.name) {
		c.unknownProgram()
		return
	}
	c.args = usage.Parse(family(c.name), c.Words[1:])
	for _, dir := range c.args.Values(usage.Dir) {
		c.Dir = c.Enter(c.Dir, dir)
	}
	c.envSources = append(slices.Clip(c.envSources), c.loadedEnv()...)
	if !c.onlyWraps() {
		c.record()
	}
	c.readNewTests()
	if act := c.special(); act != nil {
		act()
		return
	}
	c.touchFiles()
	if !c.startOthers() && !c.runAsScript() {
		c.print(c.output())
	}
}

// original returns the program, or the one that the command line copied it from.
func (c *call) original() string {
	if len(c.written) > 0 && strings.Contains(c.Words[0], "/") {
		if part, ok := c.session.Sole(c.written[c.places.ResolveParent(c.Dir, c.Words[0])]); ok && part.File != "" &&
			c.isInstalled(part.File) {
			return part.File
		}
	}
	return c.Words[0]
}

// onlyWraps reports whether the program does nothing but start something else.
func (c *call) onlyWraps() bool {
	starts := c.args.Rest != nil || c.args.Value(usage.Code) != ""
	return starts && !c.args.Is("dry") && (c.args.Is("peel") || c.args.RestRole == usage.Module)
}

// special returns the code for a program that a row cannot describe, or nil.
func (c *call) special() func() {
	switch c.args.Name {
	case "sh":
		return c.shell
	case "source":
		return c.source
	case "eval":
		return c.eval
	case "pwsh":
		return c.otherDialect
	case "python", "node", "deno", "deno.eval", "deno.run", "deno.repl", "ruby", "perl", "php", "lua", "awk":
		return c.interpreter
	case "find":
		return c.find
	case "fd":
		return c.fd
	case "xargs", "parallel":
		return c.xargs
	case "curl", "wget", "aria2c", "lwp-request":
		return c.curl
	case "http":
		return c.httpie
	case "nc", "socat":
		return c.netcat
	case "dd":
		return c.dd
	case "apply_patch", "applypatch":
		return c.applyPatch
	}
	return c.taskRunner()
}

// programName reduces a program as written to its bare name.
func programName(word string) string {
	if !strings.HasPrefix(word, "@") {
		word = word[strings.LastIndexAny(strings.TrimRight(word, "/"), `/\`)+1:]
	}
	if at := strings.LastIndexByte(word, '@'); at > 0 {
		word = word[:at]
	}
	word, _, _ = strings.Cut(strings.ToLower(word), "==")
	for _, extension := range [...]string{".exe", ".cmd", ".bat", ".com"} {
		word = strings.TrimSuffix(word, extension)
	}
	return word
}

// scaffolders is the family of the programs that start a project, such as create-vite.
const scaffolders = "create-*"

// family returns the name under which the tables know a program and its versions.
func family(name string) string {
	if strings.HasPrefix(name, "mkfs.") {
		return "mkfs"
	}
	if strings.HasPrefix(name, "create-") && !strings.Contains(name, ".") {
		return scaffolders
	}
	plain := strings.TrimRight(name, "0123456789.")
	if slices.Contains([]string{"python", "pypy", "ipython", "pip", "perl", "ruby", "php", "lua", "node"}, plain) {
		return plain
	}
	return name
}

func (c *call) unknownProgram() {
	if c.isDefaulted(c.Words[0]) {
		return
	}
	if part, _ := c.session.Sole(c.Words[0]); part.Optional && len(c.Words) > 1 && !strings.HasPrefix(c.Words[1], "-") {
		// A prefix such as ${SUDO:-} leaves the rest to be the command.
		c.Words = c.Words[1:]
		c.Run(c.Call)
		return
	}
	if len(c.Words) > 1 && len(c.wrappers) > 0 && c.wrappers[len(c.wrappers)-1] == "env" &&
		c.isEnvFileText(c.Words[0]) {
		// As in env $(cat .env) program, the word holds variables.
		c.deliver(c.Words[0], handedOver)
		c.Words = c.Words[1:]
		c.Run(c.Call)
		return
	}
	c.args = usage.Parse("", c.Words[1:])
	c.touchFiles()
	c.cannotSee(UnknownProgram, c.Words[0])
	c.print(c.output())
}

// record adds the command to the facts, once, and returns its index.
func (c *call) record() int {
	if c.index != NoCommand {
		return c.index
	}
	command := c.describe()
	line := strings.Join(command.Argv, "\x00")
	for _, index := range c.lines[line] {
		if c.session.Spend(1, 0) && reflect.DeepEqual(&c.found.Commands[index], &command) {
			c.index, c.calls[index].earlier = index, c.now()
			return index
		}
	}
	if len(c.found.Commands) >= MaxCommands {
		c.session.Exceed(MaxCommands, "commands")
		return NoCommand
	}
	c.index = len(c.found.Commands)
	c.found.Commands, c.lines[line] = append(c.found.Commands, command), append(c.lines[line], c.index)
	recorded := *c
	recorded.earlier, recorded.lets = c.now(), c.passes()
	c.calls = append(c.calls, &recorded)
	recorded.takeWords()
	return c.index
}

func (c *call) describe() Command {
	spell, input := c.session.Spell, c.inputText()
	command := Command{
		Argv: c.spellAll(c.Words), Program: spell(c.Words[0]), Unknown: []int{},
		Flags: c.spellAll(c.args.Flags), Options: make(map[string][]string, len(c.args.Options)),
		Operands: c.spellAll(c.args.Operands),
		Wrappers: c.wrappers, Host: spell(c.host), Container: spell(c.container), Cwd: spell(c.Dir),
		Env:   maps.Clone(c.Env),
		Stdin: Stream(c.In.Kind), Stdout: Stream(c.Out.Kind), Script: c.script(),
		Upstream: append([]int{}, c.session.Sources(append(slices.Clip(c.Words), c.In.Text())...).Producers...),
		Help:     c.isHelp(), Described: c.args.IsA(usage.Described, c.name) && c.isUsualProgram(),
		EnvSources: []string{}, Loopback: []string{}, Push: Push{Refs: []PushedRef{}},
		Discards: Discards{Work: []string{}},
	}
	if _, unknown := c.session.Sole(input); !unknown {
		command.StdinText = spell(input)
	}
	c.session.Spend(len(c.Env)/4, len(input))
	command.Argv[0] = spell(c.name)
	for i, word := range c.Words {
		if !shell.Known(word) && (i > 0 || !shell.Known(c.name)) {
			command.Unknown = append(command.Unknown, i)
		}
	}
	for flag, values := range c.args.Options {
		command.Options[spell(flag)] = c.spellAll(values)
	}
	for name, value := range command.Env {
		command.Env[name] = spell(value)
	}
	return command
}

func (c *call) spellAll(words []string) []string {
	spelled := make([]string, len(words))
	for i, word := range words {
		spelled[i] = c.session.Spell(word)
	}
	return spelled
}

// inputText returns the command's input, with the text of SQL files read in.
func (c *call) inputText() string {
	text := c.inputWith(usage.Input)
	if part, ok := c.session.Sole(text); ok && strings.HasSuffix(part.File, ".sql") {
		if sql, _ := c.places.ReadFile(part.File, MaxScriptBytes); sql != "" {
			return sql
		}
	}
	return text
}

// inputWith returns the command's input, followed by the files that have a role.
func (c *call) inputWith(role usage.Role) string {
	texts := []string{c.In.Text()}
	for _, name := range c.args.Values(role) {
		if text := c.content(c.at(name)); name != "-" && c.session.Spend(0, len(text)) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "")
}

// start follows a command that this one starts.
func (c *call) start(words []string, in *shell.Stream) {
	if len(words) > 0 {
		c.under(c.name).Run(shell.Call{Words: words, Env: c.Env, Dir: c.Dir, In: in, Out: c.Out, Shell: c.Shell})
	}
}

func noInput() *shell.Stream { return shell.NewStream(shell.Null, "") }
