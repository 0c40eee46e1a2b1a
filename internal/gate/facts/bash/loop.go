package bash

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

func (sh *Shell) forClause(node *syntax.ForClause) {
	iteration, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		sh.arithmetic(node.Loop)
		sh.loop(node.Do)
		return
	}
	var lists [][]string
	sh.each(func(x *expander) {
		if iteration.InPos.IsValid() {
			lists = append(lists, x.fields(iteration.Items))
		} else {
			lists = append(lists, x.value(argsKey))
		}
	})
	before := sh.snapshot()
	passes := []*state{before}
	for _, item := range slices.Concat(lists...) {
		sh.set(iteration.Name.Value, item)
		sh.statements(node.Do)
		sh.exited = before.exited
		// Any pass may be the last, through break.
		pass := sh.snapshot()
		if passes = append(passes, pass); len(passes) > shell.MaxValues {
			passes = append(passes[:1], passes[2:]...)
		}
	}
	before.setAny(iteration.Name.Value, sh.values(iteration.Name.Value))
	for _, pass := range passes {
		sh.merge(pass)
	}
}

// whileClause follows the loops in which a script reads its known arguments pass
// by pass, and any other as a [Shell.loop].
func (sh *Shell) whileClause(node *syntax.WhileClause) {
	if len(node.Cond) == 1 && !node.Until {
		if sh.optionLoop(node) {
			return
		}
		for sh.truth(node.Cond[0]) == yes && sh.session.Spend(1, 0) {
			args := sh.values(argsKey)
			if sh.jumpable(func() { sh.statements(node.Do) }); sh.exited ||
				slices.EqualFunc(args, sh.values(argsKey), slices.Equal) {
				break
			}
		}
		if sh.truth(node.Cond[0]) == no {
			return
		}
	}
	sh.loop(slices.Concat(node.Cond, node.Do))
}

// optionLoop follows while getopts, and reports whether it could.
func (sh *Shell) optionLoop(node *syntax.WhileClause) bool {
	call, _ := node.Cond[0].Cmd.(*syntax.CallExpr)
	values := sh.values(argsKey)
	if call == nil || len(call.Args) != 3 || call.Args[0].Lit() != "getopts" || len(values) > 1 ||
		!shell.Known(strings.Join(values[0], "")) {
		return false
	}
	letters, _ := sh.certain(call.Args[1])
	name := call.Args[2].Lit()
	if letters == "" || !shell.Known(letters) || !syntax.ValidName(name) {
		return false
	}
	for args := values[0]; len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "--"; {
		cluster := args[0][1:]
		for args = args[1:]; cluster != ""; {
			letter := cluster[:1]
			if cluster = cluster[1:]; strings.Contains(letters, letter+":") {
				if cluster == "" && len(args) > 0 {
					cluster, args = args[0], args[1:]
				}
				sh.set("OPTARG", cluster)
				cluster = ""
			}
			sh.set(name, letter)
			sh.jumpable(func() { sh.statements(node.Do) })
		}
	}
	return true
}

// loop follows a body that runs any number of times: once, and once more if the
// first pass changed a known value that the second would see.
func (sh *Shell) loop(body []*syntax.Stmt) {
	inner := *sh
	inner.loops++
	for range 2 {
		before := sh.snapshot()
		inner.statements(body)
		sh.exited = before.exited
		sh.merge(before)
		changed := false
		for name, old := range before.variables {
			changed = changed || countKnown(sh.values(name)) > countKnown(old.values)
		}
		if !changed {
			return
		}
	}
}

func countKnown(values [][]string) (count int) {
	for _, value := range values {
		if shell.Known(strings.Join(value, "")) {
			count++
		}
	}
	return count
}
