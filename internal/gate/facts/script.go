package facts

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

func isOtherDialect(name string) bool { return name == "pwsh" || name == "powershell" || name == "cmd" }

func isShell(name string) bool { return usage.Parse(name, nil).Name == "sh" }

// runLine follows the command line of a tool call, in the shell that it names.
func (f frame) runLine(program, line string, env map[string]string) {
	if isOtherDialect(programName(program)) {
		f.unseen(OtherDialect, program, NoCommand, nil)
		return
	}
	bash.New(&f.session, shell.Start{Host: f, Dir: f.found.Cwd, Given: f.given, Env: env, Name: "bash",
		In: shell.NewStream(shell.Terminal, ""), Out: shell.NewStream(shell.Terminal, "")}).Run(line)
}

func (c *call) otherDialect() {
	if !c.asksOnly() {
		c.unseen(OtherDialect, c.name, c.index, nil)
	}
	c.print(c.output())
}

// shell follows sh and its kin.
func (c *call) shell() {
	rest := c.args.Rest
	switch {
	case c.args.Is("dry") || c.asksOnly():
		c.record()
	case c.args.Is("string") && len(rest) > 1:
		c.runCode(rest[0], rest[1], rest[2:])
	case c.args.Is("string") && len(rest) == 1:
		c.runCode(rest[0], c.name, []string{})
	case c.args.Is("stdin") || len(rest) == 0:
		c.runInput(rest)
	case namesInput(rest[0]):
		c.runInput(rest[1:])
	default:
		c.scriptCall(rest).runFile("sh")
	}
}

func namesInput(name string) bool {
	return name == "-" || name == "/dev/stdin" || name == "/dev/fd/0" || name == "/proc/self/fd/0"
}

// scriptCall returns the call of a script that this program runs, and records it.
func (c *call) scriptCall(words []string) *call {
	inner := *c
	inner.frame, inner.Words, inner.index = c.under(c.name), words, NoCommand
	inner.name, inner.args = programName(words[0]), usage.Parse("", words[1:])
	inner.record()
	inner.touchFiles()
	return &inner
}

// runCode follows shell text in a new shell.
func (c *call) runCode(code, name string, args []string) {
	if code, ok := c.visible(code); ok {
		c.newShell(c.under(c.name), name, args).Run(code)
	}
}

func (c *call) newShell(in frame, name string, args []string) *bash.Shell {
	start := shell.Start{Host: in, Dir: c.Dir, Given: c.given, Env: c.Env, Name: name, Args: args,
		Script: in.script() != "", In: c.In, Out: c.Out, Parent: c.Shell}
	if in.isRemote() {
		start.Given, start.Parent = map[string]string{"HOME": "~"}, nil
	}
	return bash.New(&c.session, start)
}

// runInput follows the shell text that a program reads from its input.
func (c *call) runInput(args []string) {
	if code, ok := c.codeFromInput(); ok {
		inner := *c
		inner.In = noInput()
		inner.runCode(code, c.name, append([]string{}, args...))
	}
}

// codeFromInput returns the code on a program's input, if there is any.
func (c *call) codeFromInput() (string, bool) {
	code := c.inputText()
	if c.record(); c.In.Kind == shell.Terminal && code == "" {
		c.unseen(Waiting, c.name, c.index, nil)
		return "", false
	}
	if part, ok := c.session.Sole(code); ok && part.File != "" && !c.places.Exists(part.File) {
		zone, _ := c.places.Locate(part.File)
		return code, zone != place.Project
	}
	return code, true
}

// visible returns code that can be read, or else records why it cannot be.
func (c *call) visible(code string) (string, bool) {
	if part, ok := c.session.Sole(code); ok {
		if text, err := c.places.ReadFile(part.File, MaxScriptBytes); part.File != "" && err == nil && !isEnvFile(part.File) {
			return text, true
		}
		c.cannotSee(UnknownCode, code)
		return "", false
	}
	if c.isFetched(code) {
		c.cannotSee(UnknownCode, code)
	}
	return code, true
}

// isFetched reports whether any of some text was downloaded or decoded.
func (f frame) isFetched(text string) bool {
	return slices.ContainsFunc(f.session.Sources(text).Producers, func(index int) bool { return f.fetchers[index] })
}

// cannotSee records that the call runs something with unknown parts in it.
func (c *call) cannotSee(kind Obstacle, code string) {
	producers := c.session.Sources(code).Producers
	for part := range c.session.Unknowns(code) {
		if len(part.Producers) == 0 {
			producers = nil
		}
	}
	c.unseen(kind, strings.TrimSpace(code), c.record(), producers)
}

func (c *call) eval() {
	code, ok := c.visible(strings.Join(c.args.Rest, " "))
	if !ok {
		return
	}
	if !shell.Known(code) {
		c.cannotSee(UnknownCode, code)
	}
	c.Shell.Eval(c.Call, c.under(c.name), "", code)
}

func isEnvFile(file string) bool {
	base := path.Base(file)
	return strings.HasPrefix(base, ".env") || strings.HasSuffix(base, ".env")
}

// source follows a file in the running shell. The values in an environment file
// are never read, so they stay out of the facts.
func (c *call) source() {
	if len(c.args.Rest) == 0 {
		return
	}
	name := c.args.Rest[0]
	if namesInput(name) {
		c.runInput(c.args.Rest[1:])
		return
	}
	if file := c.places.Join(c.Dir, name); strings.HasPrefix(path.Base(file), "activate") {
		c.bashShell().Export("VIRTUAL_ENV", path.Dir(path.Dir(file)))
	} else if file, code, ok := c.load(name); ok {
		if in, ok := c.under(c.name).inScript(c.scriptName(file)); ok {
			c.Shell.Eval(c.Call, in, name, code)
		}
	}
}

// runAsScript follows a program that is named by its path, if it is a script.
func (c *call) runAsScript() bool {
	if !strings.Contains(c.Words[0], "/") && !slices.Contains([]string{".sh", ".py"}, path.Ext(c.name)) {
		return false
	}
	return c.runFile("")
}

// runFile follows the script that is the call's program, in the given language
// or else the one that its first line names.
func (c *call) runFile(language string) bool {
	file, code, ok := c.load(c.Words[0])
	if language == "" {
		language = languageOf(file, code)
	}
	_, fresh := c.written[file]
	zone, _ := c.places.Locate(file)
	in, entered := c.inScript(c.scriptName(file))
	switch {
	case !ok || !entered:
	case isShell(language):
		c.newShell(in, c.Words[0], append([]string{}, c.Words[1:]...)).Run(code)
		return true
	case fresh || zone != place.Project && zone != place.Worktree:
		// The project's own programs are not inline code, but throwaway ones are.
		inner := *c
		inner.frame = in
		inner.runInline(language, code, c.Words[1:])
	}
	c.print(c.output())
	return true
}

// languageOf returns the interpreter that a script file would be run by.
func languageOf(file, code string) string {
	line, _, _ := strings.Cut(strings.TrimPrefix(code, "\ufeff"), "\n")
	if line, ok := strings.CutPrefix(line, "#!"); ok {
		for word := range strings.FieldsSeq(line) {
			if name := programName(word); name != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
				return usage.Parse(family(name), nil).Name
			}
		}
	}
	switch path.Ext(file) {
	case ".py":
		return "python"
	case "", ".sh", ".bash":
		return "sh"
	}
	return ""
}

// load returns the code of a script that the call runs. It fails for a script
// that is absent, binary or someone else's, and for one that cannot be seen.
func (c *call) load(name string) (file, code string, ok bool) {
	at := c.at(name)
	if part, unknown := c.session.Sole(name); unknown && part.Pipe != nil {
		code, ok = c.visible(part.Pipe.Text())
		return name, code, ok
	}
	file, local := c.resolve(at, Use)
	if c.args.Name == "source" || !c.isInstalled(file) {
		c.touch(at, Use)
	}
	if code, ok = c.written[file]; ok && c.isFetched(code) {
		c.unseen(Downloaded, name, c.record(), c.session.Sources(code).Producers)
		return file, "", false
	}
	part, copied := c.session.Sole(code)
	switch {
	case isEnvFile(file) && c.args.Name == "source":
		return file, "", false
	case ok && copied && part.File != "":
		file = part.File
	case ok:
		code, ok = c.visible(code)
		return file, code, ok
	case !shell.Known(path.Base(file)) && c.args.Name != "source":
		c.cannotSee(UnknownProgram, name)
	}
	if !local || c.isInstalled(file) {
		return file, "", false
	}
	if place.HasWildcard(file) {
		return c.loadAll(file)
	}
	code, err := c.places.ReadFile(file, MaxScriptBytes)
	if strings.Contains(code, "\x00") {
		return file, "", false
	}
	if errors.Is(err, place.ErrTooLarge) && isShell(languageOf(file, code)) {
		c.session.Exceed(MaxScriptBytes, "bytes in a script")
	}
	return file, code, err == nil
}

// loadAll joins the scripts that a pattern matches.
func (c *call) loadAll(pattern string) (file, code string, ok bool) {
	for _, match := range c.places.Glob(pattern, maxMatches) {
		if place.HasWildcard(match) {
			continue
		}
		if _, text, loaded := c.load(match); loaded {
			code += text + "\n"
		}
	}
	return pattern, code, code != ""
}

// isInstalled reports whether a file is installed software, which is judged by
// its name and arguments like any other program.
func (f frame) isInstalled(file string) bool {
	zone, name := f.places.Locate(file)
	if zone == place.System || zone == place.Unknown || zone == place.Home && strings.HasPrefix(name, ".") {
		return true
	}
	for part := range strings.SplitSeq(name, "/") {
		if slices.Contains([]string{"node_modules", ".venv", "venv", "vendor", "third_party", "gradlew", "mvnw", "configure"}, part) {
			return true
		}
	}
	return false
}

// scriptName names a script in the facts.
func (f frame) scriptName(file string) string {
	if zone, name := f.places.Locate(file); zone == place.Project {
		return f.session.Spell(name)
	}
	return f.session.Spell(file)
}

// bashShell returns the Bash that runs the call, or else a new one.
func (c *call) bashShell() *bash.Shell {
	if running, ok := c.Shell.(*bash.Shell); ok {
		return running
	}
	return c.newShell(c.frame, c.name, []string{})
}
