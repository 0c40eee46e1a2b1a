package bash

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// maxRecursion is how often a function is followed into itself.
const maxRecursion = 2

// simple follows a simple command, once for each form that its words can take.
func (sh *Shell) simple(node *syntax.CallExpr) {
	if len(node.Args) == 0 {
		for _, assignment := range node.Assigns {
			sh.assign(assignment)
		}
		return
	}
	var calls []shell.Call
	sh.each(func(x *expander) {
		call := shell.Call{
			Words: x.fields(node.Args), In: sh.in, Out: sh.out, Traced: sh.traced, Shell: sh,
			Step: node, After: sh.after,
		}
		if len(call.Words) == 0 {
			return
		}
		// A function sees the shell's state itself, with all its possible values.
		if call.Env = map[string]string{}; sh.functions[call.Words[0]] == nil {
			call.Env, call.Dir = x.exported(), x.dir()
		}
		for _, assignment := range node.Assigns {
			call.Env[assignment.Name.Value] = strings.Join(x.assigned(assignment), " ")
		}
		if !slices.ContainsFunc(calls, func(other shell.Call) bool { return sameCall(call, other) }) {
			calls = append(calls, call)
		}
	})
	if len(calls) == 1 {
		sh.dispatch(calls[0])
		return
	}
	if sh.functionOnce(calls) {
		return
	}
	var arms []func()
	for _, call := range calls {
		arms = append(arms, func() { sh.dispatch(call) })
	}
	sh.branches(arms...)
}

// functionOnce follows a function a single time for all the forms of a call, so
// that forms do not multiply down a chain of functions. It reports whether the
// forms are those of one function.
func (sh *Shell) functionOnce(calls []shell.Call) bool {
	var args [][]string
	for _, call := range calls {
		if call.Words[0] != calls[0].Words[0] || len(call.Env) > 0 || len(sh.functions[call.Words[0]]) != 1 ||
			sh.aliases[call.Words[0]] != "" {
			return false
		}
		args = sh.either(args, [][]string{call.Words[1:]})
	}
	if len(calls) > 0 {
		sh.function(calls[0], sh.functions[calls[0].Words[0]][0], args)
	}
	return true
}

func sameCall(c, other shell.Call) bool {
	return slices.Equal(c.Words, other.Words) && c.Dir == other.Dir && maps.Equal(c.Env, other.Env)
}

func (sh *Shell) dispatch(call shell.Call) {
	name := call.Words[0]
	if expansion, ok := sh.aliases[name]; ok {
		// A shell that is not interactive ignores aliases, so both readings count.
		delete(sh.aliases, name)
		sh.run(expansion + " " + Quote(call.Words[1:]...))
		sh.aliases[name] = expansion
	}
	if bodies := sh.functions[name]; len(bodies) > 0 {
		for _, body := range bodies {
			sh.function(call, body, [][]string{call.Words[1:]})
		}
		return
	}
	for len(call.Words) > 1 && (call.Words[0] == "builtin" || call.Words[0] == "command") &&
		!strings.HasPrefix(call.Words[1], "-") {
		call.Words = call.Words[1:]
	}
	sh.host.Run(call)
	sh.builtin(call)
}

func (sh *Shell) function(call shell.Call, body *syntax.Stmt, args [][]string) {
	name := call.Words[0]
	entered := 0
	for _, caller := range sh.calls {
		if caller == name {
			entered++
		}
	}
	if entered >= maxRecursion {
		if call.In.Kind == shell.Pipe && call.Out.Kind == shell.Pipe {
			sh.session.Exceed(maxRecursion, "copies of a function that forks itself")
		}
		return
	}
	inner := *sh
	inner.calls = append(slices.Clip(sh.calls), name)
	outer := sh.locals
	sh.locals = map[string]variable{}
	sh.localize(argsKey)
	sh.setAny(argsKey, args)
	for key, value := range call.Env {
		sh.localize(key)
		sh.Export(key, value)
	}
	sh.jumpable(func() { inner.statement(body) })
	for key, old := range sh.locals {
		if sh.variables[key] = old; old.values == nil {
			delete(sh.variables, key)
		}
	}
	sh.locals = outer
}

// localize arranges for a variable to get its value back when the running
// function returns.
func (s *state) localize(name string) {
	if _, saved := s.locals[name]; !saved && s.locals != nil {
		s.locals[name] = s.variables[name]
	}
}

// exported returns the variables that a program inherits.
func (x *expander) exported() map[string]string {
	env := map[string]string{}
	var exported []string
	for name, v := range x.variables {
		if v.exported {
			exported = append(exported, name)
		}
	}
	slices.Sort(exported)
	x.session.Spend(len(x.variables)/32+len(exported)/4, 0)
	for _, name := range exported {
		env[name] = x.likeliest(name)
	}
	return env
}

func (sh *Shell) assign(assignment *syntax.Assign) {
	var values [][]string
	sh.each(func(x *expander) { values = sh.either(values, [][]string{x.assigned(assignment)}) })
	if len(values) > 0 {
		sh.setAny(assignment.Name.Value, values)
	}
}

// assigned returns the value that an assignment gives its variable.
func (x *expander) assigned(assignment *syntax.Assign) []string {
	name := assignment.Name.Value
	var old []string
	if _, set := x.variables[name]; (set || x.given[name] != "") && (assignment.Append || assignment.Index != nil) {
		old = slices.Clone(x.value(name))
	}
	if assignment.Array != nil {
		for _, element := range assignment.Array.Elems {
			if element.Value != nil {
				old = append(old, x.fields([]*syntax.Word{element.Value})...)
			}
		}
		return old
	}
	text := x.named(name, x.text(assignment.Value))
	if x.script && isColour(text) {
		text = ""
	}
	switch {
	case assignment.Index != nil:
		// The element's place is not kept, so the array's order is marked unknown.
		x.arithmetic(assignment.Index)
		return append(old, text, unordered)
	case len(old) > 0:
		old[0] += text
		x.session.Spend(0, len(old[0]))
		return old
	}
	return []string{text}
}

// isColour recognises a terminal's colour code. Scripts set each colour to a code
// or to nothing, and keeping both would multiply the forms of every message.
func isColour(text string) bool {
	escape, code, _ := strings.Cut(text, "[")
	return slices.Contains([]string{"\x1b", `\033`, `\e`, `\x1b`}, escape) &&
		strings.TrimLeft(code, "0123456789;") == "m"
}

// named marks a command's output with the name of the variable that receives
// it, if that is named like an environment variable.
func (x *expander) named(name, text string) string {
	part, ok := x.session.Sole(text)
	if !ok || len(part.Producers) == 0 || name != strings.ToUpper(name) {
		return text
	}
	part.Variables = append(slices.Clip(part.Variables), name)
	return x.session.NewUnknown(part)
}

// declare follows export, local, declare and their kin.
func (sh *Shell) declare(node *syntax.DeclClause) {
	variant := node.Variant.Value
	words := []string{variant}
	var flags []rune
	for _, arg := range node.Args {
		if arg.Name == nil {
			sh.each(func(x *expander) { words = append(words, x.fields([]*syntax.Word{arg.Value})...) })
			if last := words[len(words)-1]; strings.HasPrefix(last, "-") {
				flags = shell.Union(flags, []rune(last))
			}
			continue
		}
		name := arg.Name.Value
		words = append(words, name)
		if variant != "export" && variant != "readonly" && !slices.Contains(flags, 'g') {
			sh.localize(name)
		}
		if !arg.Naked {
			sh.assign(arg)
		}
		if slices.Contains(flags, 'n') && variant != "export" {
			sh.setAny(name, sh.values(strings.Join(sh.values(name)[0], "")))
		}
		if (variant == "export" || slices.Contains(flags, 'x')) && !slices.Contains(flags, 'f') {
			sh.variables[name] = variable{values: sh.values(name), exported: true}
		}
	}
	call := shell.Call{
		Words: words,
		Env:   map[string]string{},
		Dir:   sh.values(dirKey)[0][0],
		In:    sh.in,
		Out:   sh.out,
		Shell: sh,
	}
	sh.host.Run(call)
	sh.builtin(call)
}

// Quote returns shell text that gives exactly the words.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = text.ShellQuote(word)
	}
	return strings.Join(quoted, " ")
}
