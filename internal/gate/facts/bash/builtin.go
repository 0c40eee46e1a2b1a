package bash

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// builtin applies what a command does to the shell itself.
func (sh *Shell) builtin(call shell.Call) {
	name, args := call.Words[0], call.Words[1:]
	switch name {
	case "cd", "pushd", "popd":
		sh.changeDir(call)
	case "read", "mapfile", "readarray":
		sh.read(call)
	case "set":
		sh.setOptions(args)
	case "exit":
		sh.exited = sh.script
	case "return", "break", "continue":
		sh.jumps++
	case "shift":
		sh.shift(args)
	case "unset":
		sh.unset(args)
	case "getopts":
		sh.forget("OPTARG")
		sh.forget("OPTIND")
		if len(args) > 1 && syntax.ValidName(args[1]) {
			sh.forget(args[1])
		}
	case "printf":
		if len(args) > 2 && args[0] == "-v" && syntax.ValidName(args[1]) {
			sh.set(args[1], Printf(sh.session, args[2], args[3:]))
		}
	case "trap":
		sh.trap(withoutFlags(args))
	case "alias", "export", "declare", "local", "typeset", "readonly":
		sh.bind(name, args)
	}
}

func withoutFlags(args []string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		args = args[1:]
	}
	return args
}

func (sh *Shell) setOptions(args []string) {
	switch dashes := slices.Index(args, "--"); {
	case dashes >= 0:
		sh.set(argsKey, args[dashes+1:]...)
	case len(args) == 0:
	case strings.TrimLeft(args[0], "-+") == args[0]:
		sh.set(argsKey, args...)
	default:
		if strings.Contains(args[0], "x") || slices.Contains(args, "xtrace") {
			sh.traced = args[0][0] == '-'
		}
		if strings.Contains(args[0], "e") || slices.Contains(args, "errexit") {
			sh.stopsOnError = args[0][0] == '-'
		}
	}
}

// trap keeps a handler for the end of the script, when the variables that it
// cleans up after are set. In a function or subshell, it is followed at once.
func (sh *Shell) trap(args []string) {
	switch {
	case len(args) < 2 || args[0] == "-":
	case sh.traps != nil && sh.locals == nil:
		*sh.traps = append(*sh.traps, args[0])
	default:
		sh.maybe(func() { sh.run(args[0]) })
	}
}

// bind applies the NAME=value words that expansion made.
func (sh *Shell) bind(builtin string, args []string) {
	for _, arg := range args {
		name, value, ok := strings.Cut(arg, "=")
		switch {
		case ok && builtin == "alias":
			if sh.aliases == nil {
				sh.aliases = map[string]string{}
			}
			sh.aliases[name] = value
		case ok && syntax.ValidName(name):
			sh.variables[name] = variable{values: [][]string{{value}}, exported: builtin == "export"}
		}
	}
}

func (sh *Shell) unset(args []string) {
	for _, name := range withoutFlags(args) {
		delete(sh.functions, name)
		if name == "IFS" {
			sh.set(name, defaultIFS)
		} else if syntax.ValidName(name) && args[0] != "-f" {
			sh.variables[name] = variable{values: [][]string{{}}}
		}
	}
}

func (sh *Shell) changeDir(call shell.Call) {
	args := withoutFlags(call.Words[1:])
	var stack []string
	if pushed, ok := sh.variables[stackKey]; ok {
		stack = pushed.values[0]
	}
	targets := sh.values("HOME")
	switch {
	case call.Words[0] == "popd" && len(stack) == 0:
		return
	case call.Words[0] == "popd":
		targets = [][]string{stack[len(stack)-1:]}
		sh.set(stackKey, stack[:len(stack)-1]...)
	case len(args) > 0 && args[0] == "-":
		targets = sh.values("OLDPWD")
	case len(args) > 0:
		targets = [][]string{args[:1]}
	}
	if call.Words[0] == "pushd" {
		sh.set(stackKey, append(slices.Clip(stack), call.Dir)...)
	}
	var dirs [][]string
	for _, target := range targets {
		name := strings.Join(target, " ")
		dirs = append(dirs, []string{sh.host.Enter(call.Dir, name)})
		if !sh.stopsOnError && sh.host.Look(call.Dir, name) == shell.Absent {
			sh.notLeft = sh.either(sh.notLeft, [][]string{{call.Dir}})
		}
	}
	sh.setAny(dirKey, dirs)
	sh.set("OLDPWD", call.Dir)
	delete(sh.variables, "PWD")
}

// shift drops arguments. In a loop, it may drop any number of them.
func (sh *Shell) shift(args []string) {
	count, err := strconv.Atoi(append(slices.Clip(args), "1")[0])
	var values [][]string
	for _, value := range sh.values(argsKey) {
		if !sh.knowsArgs(value) {
			values = sh.either(values, [][]string{value})
			continue
		}
		for dropped := range len(value) + 1 {
			if err != nil || sh.loops > 0 && dropped > 0 || dropped == min(max(count, 0), len(value)) {
				values = sh.either(values, [][]string{value[dropped:]})
			}
		}
	}
	sh.setAny(argsKey, values)
}

// knowsArgs reports whether a value of $@ is a list of arguments, as opposed to
// the unknown part that stands for all of them.
func (sh *Shell) knowsArgs(value []string) bool {
	return len(value) != 1 || value[0] != sh.session.Variable(argsKey)
}

// read gives variables the values that they could get from the input.
func (sh *Shell) read(call shell.Call) {
	var names []string
	array := call.Words[0] != "read"
	for i := 1; i < len(call.Words); i++ {
		word := call.Words[i]
		switch {
		case syntax.ValidName(word):
			names = append(names, word)
		case strings.HasPrefix(word, "-") && strings.HasSuffix(word, "a"):
			array = true
		case strings.HasPrefix(word, "-") && strings.ContainsAny(word[len(word)-1:], "dinNpu"):
			i++
		}
	}
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	text := call.In.Text()
	sh.session.Spend(0, len(text))
	lines := shell.Split(text, "\n\x00")
	if len(lines) == 0 || len(lines) > shell.MaxValues {
		lines = []string{sh.session.Derive("$"+names[0], text)}
	}
	separators, ok := call.Env["IFS"]
	if !ok {
		separators = strings.Join(sh.values("IFS")[0], "")
	}
	switch {
	case array && call.Words[0] == "read":
		sh.set(names[0], shell.Split(lines[0], separators)...)
	case array:
		sh.set(names[0], lines...)
	default:
		for i, name := range names {
			var values [][]string
			for _, line := range lines {
				values = append(values, []string{column(line, separators, i, len(names))})
			}
			sh.setAny(name, values)
		}
	}
}

// column returns the part of a line that read gives to one of several names.
func column(line, separators string, index, count int) string {
	columns := shell.Split(line, separators)
	switch {
	case count == 1 || !shell.Known(line) && len(columns) < count:
		return line
	case index >= len(columns):
		return ""
	case index == count-1:
		return strings.Join(columns[index:], " ")
	}
	return columns[index]
}

// Printf returns what the printf builtin prints.
func Printf(s *shell.Session, format string, args []string) string {
	var printed strings.Builder
	for {
		text, used, err := expand.Format(nil, format, append([]string{}, args...))
		if err != nil || !s.Spend(1, len(text)) {
			return s.Derive("$(printf)", append([]string{format}, args...)...)
		}
		printed.WriteString(text)
		if args = args[used:]; used == 0 || len(args) == 0 {
			return printed.String()
		}
	}
}
