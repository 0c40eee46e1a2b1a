// Package shell follows a Bash script without running it, and tells a [Host]
// about every command that could run, with its words expanded.
//
// It knows the language and no programs: the host says what a command prints.
// Both arms of a branch are followed, and a variable keeps every value that it
// could have. What is not known until run time is a hole in the text (see
// [Session.Hole]), never an empty string. All work is bounded by the limits in
// this package; past one, the host is told and the rest is skipped.
package shell

import (
	"fmt"
	"maps"

	"mvdan.cc/sh/v3/syntax"
)

// The limits on one session.
const (
	// MaxDepth bounds the nesting of statements, substitutions and scripts.
	MaxDepth = 200
	// MaxSteps bounds the statements followed and the words made.
	MaxSteps = 200_000
	// MaxBytes bounds the text parsed and made by expansion.
	MaxBytes = 64 << 20
)

// maxValues bounds the possible values of a variable, past which the rest become
// one hole, and the combinations of values that are tried for one command.
const maxValues = 32

// Host knows the programs and files that a script reaches.
type Host interface {
	// Run is told of each simple command that is not a function. It writes what
	// the command prints to call.Out.
	Run(call Call)
	// ReadFrom is told of an input redirection, and returns the file's text.
	ReadFrom(dir, name string) string
	// WroteTo is told of an output redirection, after the commands under it.
	WroteTo(dir, name, text string, appended bool)
	// Enter returns the folder that cd reaches from dir.
	Enter(dir, name string) string
	// Unparsed is told of text that is not valid shell.
	Unparsed(err error)
}

// Call is one simple command. Its strings may hold holes.
type Call struct {
	Words []string
	// Env holds the exported variables and the command's own assignments.
	Env     map[string]string
	Dir     string
	In, Out *Stream
	// Traced is set when the shell prints the command, after set -x.
	Traced bool
	// Shell is the shell that runs the command.
	Shell *Shell
}

// Session holds what all the shells of one command line share.
type Session struct {
	// Exceeded names the first limit that was passed, or is "".
	Exceeded string

	holes               []Hole
	outside             map[string]string
	parser              *syntax.Parser
	depth, steps, bytes int
	// jumps counts the return, break and continue commands seen.
	jumps int
}

// Exceed ends the session's work because a limit was passed.
func (s *Session) Exceed(limit int, of string) {
	if s.Exceeded == "" {
		s.Exceeded = fmt.Sprintf("more than %d %s", limit, of)
	}
}

// Spend accounts for work, and reports whether the session may go on.
func (s *Session) Spend(steps, bytes int) bool {
	s.steps += steps
	s.bytes += bytes
	if s.steps > MaxSteps {
		s.Exceed(MaxSteps, "statements and words")
	}
	if s.bytes > MaxBytes {
		s.Exceed(MaxBytes, "bytes after expansion")
	}
	return s.Exceeded == ""
}

// Nest does work one level deeper, unless a limit was passed.
func (s *Session) Nest(work func()) {
	if s.depth >= MaxDepth {
		s.Exceed(MaxDepth, "levels of nesting")
	}
	if s.Spend(1, 0) {
		s.depth++
		work()
		s.depth--
	}
}

// Shell is one shell process.
type Shell struct {
	*state
	session *Session
	host    Host
	given   map[string]string
	in, out *Stream
	// script is set in a script file. There, a branch that the arguments rule
	// out is skipped, and ${NAME:-default} is taken to be its default.
	script bool
	// loops counts the enclosing loops whose passes are not all followed.
	loops int
	// traps holds the code to follow when the shell ends. It is nil in a subshell.
	traps *[]string
	// calls names the functions being followed.
	calls []string
}

// Start describes a new shell process.
type Start struct {
	Host Host
	Dir  string
	// Given holds the known variables of the machine, such as HOME.
	Given map[string]string
	// Env holds the variables that the command line exported.
	Env map[string]string
	// Name is $0. Args are $1 and so on; nil means that they are not known.
	Name string
	Args []string
	// Script is set for a script file, as opposed to a command line.
	Script  bool
	In, Out *Stream
	// Parent, if set, passes its functions on.
	Parent *Shell
}

// Start returns a new shell process.
func (s *Session) Start(start Start) *Shell {
	sh := &Shell{state: &state{variables: make(map[string]variable, len(start.Env)+4)}, session: s, host: start.Host, given: start.Given,
		in: start.In, out: start.Out, script: start.Script}
	for name, value := range start.Env {
		sh.Export(name, value)
	}
	sh.set("IFS", defaultIFS)
	sh.set("0", start.Name)
	sh.set("BASH_SOURCE", start.Name)
	sh.set(dirKey, start.Dir)
	if start.Args != nil {
		sh.set(argsKey, start.Args...)
	}
	if start.Parent != nil {
		sh.functions, sh.calls = maps.Clone(start.Parent.functions), start.Parent.calls
	}
	return sh
}

// Run follows a script and then its traps. The statements before a syntax error
// are followed too, since a shell runs them.
func (sh *Shell) Run(script string) {
	var traps []string
	sh.traps = &traps
	sh.run(script)
	sh.traps = nil
	for _, trap := range traps {
		sh.exited = false
		sh.run(trap)
	}
}

func (sh *Shell) run(script string) {
	statements, err := sh.session.parse(script)
	if err != nil {
		sh.host.Unparsed(err)
	}
	sh.statements(statements)
}

// Eval follows code in the shell that made the call, as eval does. With a name,
// the code is that script file, as for source.
func (c Call) Eval(host Host, name, code string) {
	sh := *c.Shell
	sh.host, sh.in, sh.out = host, c.In, c.Out
	if name != "" {
		outer := sh.variables["BASH_SOURCE"]
		defer func() { sh.variables["BASH_SOURCE"] = outer }()
		sh.set("BASH_SOURCE", name)
		sh.script = true
		// The line that sources a script is followed to its end regardless.
		defer func() { sh.exited = false }()
	}
	sh.run(code)
}

// Export sets and exports a variable.
func (sh *Shell) Export(name, value string) {
	sh.variables[name] = variable{values: [][]string{{value}}, exported: true}
}

// subshell returns a copy of the shell whose changes stay its own.
func (sh *Shell) subshell(in, out *Stream) *Shell {
	sub := *sh
	sub.state, sub.in, sub.out, sub.traps = sh.snapshot(), in, out, nil
	return &sub
}
