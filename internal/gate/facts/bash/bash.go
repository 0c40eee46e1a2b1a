// Package bash follows a Bash script without running it, as package bash
// describes. Both arms of a branch are followed, and a variable keeps every value
// that it could have.
package bash

import (
	"maps"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// Shell is one shell process.
type Shell struct {
	*state
	*shared
	session *shell.Session
	host    shell.Host
	given   map[string]string
	in, out *shell.Stream
	// script is set in a script file. There, a branch that the arguments rule
	// out is skipped, and ${NAME:-default} is taken to be its default.
	script bool
	// loops counts the enclosing loops whose passes are not all followed.
	loops int
	// traps holds the code to follow when the shell ends. It is nil in a subshell.
	traps *[]string
	// calls names the functions being followed.
	calls []string
	// after holds the commands to the left in the enclosing && chains.
	after []shell.Step
}

// shared is what a shell has in common with the shells that it starts.
type shared struct {
	parser *syntax.Parser
	// jumps counts the return, break and continue commands seen.
	jumps int
}

// New returns a new shell process.
func New(s *shell.Session, start shell.Start) *Shell {
	sh := &Shell{
		state: &state{variables: make(map[string]variable, len(start.Env)+4)}, shared: new(shared),
		session: s, host: start.Host, given: start.Given, in: start.In, out: start.Out, script: start.Script,
	}
	sh.traced = start.Traced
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
	if parent, ok := start.Parent.(*Shell); ok {
		sh.functions, sh.calls, sh.shared = maps.Clone(parent.functions), parent.calls, parent.shared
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
	statements, err := sh.parse(script)
	if err != nil {
		sh.host.Unparsed(err)
	}
	sh.statements(statements)
}

// Eval implements [shell.Shell].
func (sh *Shell) Eval(call shell.Call, host shell.Host, name, code string) {
	sh = new(*sh)
	sh.host, sh.in, sh.out = host, call.In, call.Out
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
func (sh *Shell) subshell(in, out *shell.Stream) *Shell {
	sub := *sh
	sub.state, sub.in, sub.out, sub.traps = sh.snapshot(), in, out, nil
	return &sub
}
