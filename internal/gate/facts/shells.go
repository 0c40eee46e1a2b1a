package facts

import (
	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/batch"
	"github.com/gatepost/gatepost/internal/gate/facts/powershell"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// The shell languages, by the names that the tables give their programs.
const (
	bashLanguage       = "sh"
	powerShellLanguage = "pwsh"
	batchLanguage      = "cmd"
)

// languageOfProgram returns the language that a shell or interpreter reads.
func languageOfProgram(program string) string {
	name := family(programName(program))
	if name == "powershell" || name == "pwsh" {
		return powerShellLanguage
	}
	// cmd and the other programs of Windows share PowerShell's row.
	if row := usage.Parse(name, nil).Name; row != powerShellLanguage {
		return row
	}
	return name
}

func isShell(name string) bool { return usage.Parse(name, nil).Name == bashLanguage }

// runLine follows the command line of a tool call, in the shell that it names.
func (f frame) runLine(program, line string, env map[string]string) {
	start := shell.Start{
		Host: f, Dir: f.found.Cwd, Given: f.given, Env: env, Name: "bash",
		In: shell.NewStream(shell.Terminal, ""), Out: shell.NewStream(shell.Terminal, ""),
	}
	language := bashLanguage
	if program != "" {
		language = languageOfProgram(program)
	}
	switch language {
	case powerShellLanguage:
		powershell.New(&f.session, f.onWindows(start)).Run(line)
	case batchLanguage:
		batch.New(&f.session, f.onWindows(start)).Run(line)
	case "nu", "xonsh", "elvish":
		f.unseen(OtherDialect, program, NoCommand, nil)
	default:
		bash.New(&f.session, start).Run(line)
	}
}

// startOf describes a shell that the call starts.
func (c *call) startOf(in frame, name string, args []string) shell.Start {
	start := shell.Start{
		Host: in, Dir: c.Dir, Given: c.given, Env: c.Env, Name: name, Args: args,
		Script: in.script() != "", In: c.In, Out: c.Out, Parent: c.Shell,
	}
	if in.isRemote() {
		start.Given, start.Parent = map[string]string{"HOME": "~"}, nil
	}
	return start
}

func (c *call) newShell(in frame, name string, args []string) *bash.Shell {
	start := c.startOf(in, name, args)
	start.Traced = c.tracesShell
	return bash.New(&c.session, start)
}

// evaluator returns the shell in which eval and source run their code.
func (c *call) evaluator() shell.Shell {
	switch c.Shell.(type) {
	case *bash.Shell, powershell.Waiting:
		return c.Shell
	}
	return c.newShell(c.frame, c.name, []string{})
}

// shell follows sh and its kin.
func (c *call) shell() {
	c.tracesShell = c.args.Has("-x")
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
		c.scriptCall(rest).runFile(bashLanguage)
	}
}

// runCode follows Bash text in a new shell.
func (c *call) runCode(code, name string, args []string) {
	if code, ok := c.visible(code); ok {
		c.newShell(c.under(c.name), name, args).Run(code)
	}
}

// runInput follows the Bash text that a program reads from its input.
func (c *call) runInput(args []string) {
	if code, ok := c.codeFromInput(); ok {
		inner := *c
		inner.In = noInput()
		inner.runCode(code, c.name, append([]string{}, args...))
	}
}
