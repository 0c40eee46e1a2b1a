package powershell

import (
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// All state that has several possible values is kept among the variables.
const (
	dirKey    = "pwd"
	stackKey  = " stack"  // the folders that Push-Location left
	outputKey = " output" // what has been output, while that is collected
	rootKey   = "psscriptroot"
	pathKey   = "pscommandpath"
	whatIfKey = "whatifpreference"
	envPrefix = "env:"
)

// state is what a statement can change.
type state struct {
	// variables has names in lower case, but for those of the environment.
	variables map[string]value
	// left is set once every path has left the running block by a jump.
	left bool
}

// keyOf returns the key of a variable, and whether its name gives a wider scope.
func keyOf(name string) (key string, wide bool) {
	key = strings.ToLower(name)
	switch scope, rest, _ := strings.Cut(key, ":"); scope {
	case "env":
		if rest != "" {
			return envPrefix + strings.ToUpper(rest), true
		}
	case "script", "global", "using", "local", "private", "variable":
		if rest != "" {
			return rest, scope == "script" || scope == "global"
		}
	}
	if key == "psitem" {
		return "_", false
	}
	return key, false
}

// get returns a variable's value. One that the script has not set is unknown,
// since an earlier call may have set it in the same shell.
func (sh *Shell) get(name string) value {
	key, _ := keyOf(name)
	if v, ok := sh.variables[key]; ok {
		return v
	}
	return sh.unset(key)
}

func (sh *Shell) unset(key string) value {
	if name, ok := strings.CutPrefix(key, envPrefix); ok {
		if content, ok := sh.given[name]; ok {
			return text(content)
		}
		return text(sh.session.Variable(name))
	}
	switch key {
	case "null":
		return single(item{kind: null})
	case "true", "false":
		return truthValue(key == "true")
	case "home":
		return text(sh.given["HOME"])
	case "profile":
		const profile = "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"
		return single(item{kind: file, text: sh.given["HOME"] + profile})
	case "pshome":
		return text("C:/Program Files/PowerShell/7")
	case "myinvocation", "pscmdlet", "executioncontext":
		return single(item{kind: object, text: key})
	case "pid", "lastexitcode", "?", "psversiontable", "error", "host", "matches":
		return sh.unknown()
	case outputKey, stackKey, whatIfKey, "input":
		return nil
	}
	return text(sh.session.Variable(key))
}

func (sh *Shell) set(name string, v value) {
	key, wide := keyOf(name)
	if slices.Contains([]string{"null", "true", "false", "home", "pshome", "pid", dirKey}, key) {
		return // PowerShell refuses, and goes on with the old value.
	}
	if _, saved := sh.locals[key]; !saved && !wide && sh.locals != nil {
		sh.locals[key] = sh.variables[key]
	}
	sh.variables[key] = v.orEmpty()
}

// restore gives variables the values that they had before, where nil is none.
func (sh *Shell) restore(old map[string]value) {
	for key, v := range old {
		if sh.variables[key] = v; v == nil {
			delete(sh.variables, key)
		}
	}
}

func (sh *Shell) snapshot() state {
	sh.session.Spend(len(sh.variables)/32, 0)
	return state{variables: maps.Clone(sh.variables), left: sh.left}
}

// merge adds the values of another path through the script.
func (sh *Shell) merge(other state) {
	switch {
	case other.left:
		return
	case sh.left:
		sh.state = other
		return
	}
	sh.session.Spend(len(sh.variables)/32, 0)
	for key := range other.variables {
		if _, ok := sh.variables[key]; !ok {
			sh.variables[key] = sh.unset(key).orEmpty()
		}
	}
	for key, ours := range sh.variables {
		theirs, ok := other.variables[key]
		if !ok {
			theirs = sh.unset(key).orEmpty()
		}
		if len(ours) != len(theirs) || &ours[0] != &theirs[0] {
			sh.variables[key] = sh.either(ours, theirs)
		}
	}
}

// branches follows each arm from the present state, and leaves the state that any
// of them could leave.
func (sh *Shell) branches(arms ...func()) {
	before, merged := sh.state, state{left: true}
	sh.arms++
	for _, arm := range arms {
		sh.state = before
		sh.state = sh.snapshot()
		arm()
		sh.merge(merged)
		merged = sh.state
	}
	sh.arms--
}

// maybe follows an arm that may also be skipped.
func (sh *Shell) maybe(arm func()) { sh.branches(func() {}, arm) }

// jump leaves the running block. The state goes on where that kind of jump lands.
func (sh *Shell) jump(word string) {
	if pending, lands := sh.jumps[word]; lands && !sh.left {
		sh.jumps[word] = append(pending, sh.snapshot())
	}
	sh.left = true
}

// landing follows a body at whose end one kind of jump lands. What follows is read
// even if the body always throws or exits, since the error may be caught.
func (sh *Shell) landing(word string, body func()) {
	outer, had := sh.jumps[word]
	sh.jumps[word] = nil
	body()
	for _, jumped := range sh.jumps[word] {
		sh.merge(jumped)
	}
	if sh.jumps[word], sh.left = outer, false; !had {
		delete(sh.jumps, word)
	}
}

// collect returns what some work outputs.
func (sh *Shell) collect(work func()) value {
	out, outer := sh.out, sh.variables[outputKey]
	sh.out = nil
	delete(sh.variables, outputKey)
	work()
	collected := sh.variables[outputKey]
	sh.out = out
	sh.restore(map[string]value{outputKey: outer})
	return collected
}

// emit outputs a value.
func (sh *Shell) emit(v value) {
	if sh.out == nil {
		if len(v) > 0 {
			sh.variables[outputKey] = sh.concat(sh.variables[outputKey], v).orEmpty()
		}
		return
	}
	sh.show(v, sh.out)
}

// show writes a value to a stream. The host hears of it as an echo, if the value
// has anything of a variable, a file or a program's output in it.
func (sh *Shell) show(v value, out *shell.Stream) {
	content := sh.flatten(v)
	if content == "" || out.Kind == shell.Null {
		return
	}
	if sources := sh.session.Sources(content); sources.Variables == nil && sources.Producers == nil {
		out.Write(content + "\n")
		return
	}
	sh.host.Run(shell.Call{
		Words: []string{"echo", content}, Env: map[string]string{}, Dir: sh.dirs()[0], In: sh.in, Out: out,
	})
}

// dirs returns the folders that could be the working folder.
func (sh *Shell) dirs() []string {
	if dirs := sh.texts(sh.variables[dirKey]); len(dirs) > 0 {
		return dirs
	}
	return []string{sh.session.Variable("PWD")}
}
