package bash

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// State that has several possible values is kept among the variables, under
// names that no script can assign.
const (
	dirKey   = "."
	stackKey = "+" // the folders that pushd left
	argsKey  = "@"
)

const defaultIFS = " \t\n"

// variable holds every value that a variable could have. A value is a list, so
// that arrays and strings are alike.
type variable struct {
	values   [][]string
	exported bool
}

// state is what a command can change in its shell.
type state struct {
	variables map[string]variable
	// functions holds every body that a name could have.
	functions map[string][]*syntax.Stmt
	aliases   map[string]string
	// locals holds the outer values of the running function's local variables.
	locals map[string]variable
	// exited is set once a script file has certainly ended.
	exited bool
	// traced is set while set -x is in force.
	traced bool
	// stopsOnError is set while set -e is in force.
	stopsOnError bool
	// notLeft holds the folders from which a cd in the running statement will fail.
	notLeft [][]string
}

func (sh *Shell) snapshot() *state {
	sh.session.Spend((len(sh.variables)+len(sh.functions)+len(sh.aliases))/32, 0)
	return &state{variables: maps.Clone(sh.variables), functions: maps.Clone(sh.functions),
		aliases: maps.Clone(sh.aliases), locals: sh.locals, exited: sh.exited, traced: sh.traced,
		stopsOnError: sh.stopsOnError, notLeft: sh.notLeft}
}

func (s *state) set(name string, value ...string) { s.setAny(name, [][]string{value}) }

func (s *state) setAny(name string, values [][]string) {
	s.variables[name] = variable{values: values, exported: s.variables[name].exported}
}

// values returns what a variable could hold. One that the script has not set
// holds an unknown part.
func (sh *Shell) values(name string) [][]string {
	if values := sh.variables[name].values; len(values) > 0 {
		return values
	}
	if value, ok := sh.given[name]; ok {
		return [][]string{{value}}
	}
	return [][]string{{sh.session.Variable(name)}}
}

// forget makes a variable unknown.
func (sh *Shell) forget(name string) { sh.set(name, sh.session.Derive("$"+name)) }

// merge adds the values of another path through the script.
func (sh *Shell) merge(other *state) {
	if other.exited {
		return
	}
	if sh.exited {
		*sh.state = *other
		*sh.state = *sh.snapshot()
		return
	}
	theirs := Shell{state: other, session: sh.session, given: sh.given}
	sh.session.Spend(len(sh.variables)/16, 0)
	for name := range other.variables {
		if _, ok := sh.variables[name]; !ok {
			sh.setAny(name, sh.values(name))
		}
	}
	for name, ours := range sh.variables {
		if identical(ours.values, other.variables[name].values) && ours.exported == other.variables[name].exported {
			continue
		}
		sh.variables[name] = variable{
			values:   sh.either(ours.values, theirs.values(name)),
			exported: ours.exported || other.variables[name].exported,
		}
	}
	for name, bodies := range other.functions {
		sh.define(name, shell.Union(slices.Clip(sh.functions[name]), bodies)...)
	}
}

// identical reports whether two lists of values are one and the same.
func identical(a, b [][]string) bool { return len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] }

// either returns the values of both lists, each once.
func (sh *Shell) either(values, more [][]string) [][]string {
	if identical(values, more) {
		return values
	}
	for _, value := range more {
		if !slices.ContainsFunc(values, func(have []string) bool { return slices.Equal(have, value) }) {
			values = append(slices.Clip(values), value)
		}
	}
	if sh.session.Spend(len(more)/4, 0); len(values) <= shell.MaxValues {
		return values
	}
	rest := sh.session.Derive("$(…)", slices.Concat(values[shell.MaxValues-1:]...)...)
	return append(slices.Clone(values[:shell.MaxValues-1]), []string{rest})
}

func (s *state) define(name string, bodies ...*syntax.Stmt) {
	if s.functions == nil {
		s.functions = map[string][]*syntax.Stmt{}
	}
	s.functions[name] = bodies
}

// branches follows each arm from the present state, and leaves the state that
// any of them could leave.
func (sh *Shell) branches(arms ...func()) {
	before := *sh.state
	var merged *state
	for _, arm := range arms {
		*sh.state = before
		*sh.state = *sh.snapshot()
		sh.out.Branch(arm)
		if merged != nil {
			sh.merge(merged)
		}
		merged = new(*sh.state)
	}
}

// jumpable follows a body that return, break or continue can leave. Those are not
// followed, so after one, an exit further down is no longer certain.
func (sh *Shell) jumpable(body func()) {
	jumps, exited := sh.jumps, sh.exited
	if body(); sh.jumps > jumps {
		sh.exited = exited
	}
}

// maybe follows an arm that may also be skipped.
func (sh *Shell) maybe(arm func()) { sh.branches(func() {}, arm) }
