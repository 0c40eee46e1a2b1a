// Package powershell follows a PowerShell script without running it, as package
// shell describes.
//
// A cmdlet or .NET call that acts on files, processes or the network reaches the
// host as the POSIX command that does the same, so that one policy covers both
// shells: Remove-Item -Recurse a is rm -r a. A cmdlet that only computes is not
// reported. Any other cmdlet is reported by its own name, after the word [Wrapper].
package powershell

import (
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// Wrapper comes before the name of a cmdlet that has no POSIX counterpart.
const Wrapper = "cmdlet"

// Shell is one PowerShell process.
type Shell struct {
	state
	session *shell.Session
	host    shell.Host
	given   map[string]string
	// in is the process's input. out is where output goes, or nil while it is
	// collected as a value.
	in, out *shell.Stream
	// screen is where Write-Host writes.
	screen *shell.Stream
	// drives holds the folder of each drive that New-PSDrive made.
	drives    map[string]string
	functions map[string]*syntax.Node
	aliases   map[string]string
	// locals holds the outer values of the variables that the running function set.
	locals map[string]value
	// jumps holds the states at each return, break and continue, by that word.
	jumps map[string][]state
	// calls holds the functions and blocks being followed.
	calls []*syntax.Node
	// script is set in a script file, where a branch that the arguments rule out
	// is skipped.
	script bool
	// loops and arms count the enclosing loops and branches.
	loops, arms int
	// piping is set while output is collected for the next command of a pipeline.
	piping bool
	// loading is set in a statement that loads an environment file.
	loading bool
	// plain is the unknown part for numbers, dates and the like.
	plain string
}

// New returns a new PowerShell process. The names in start.Given are in upper case.
func New(session *shell.Session, start shell.Start) *Shell {
	sh := &Shell{
		state: state{
			variables: map[string]value{dirKey: single(item{kind: file, text: start.Dir})},
		},
		session:   session,
		host:      start.Host,
		given:     start.Given,
		in:        start.In,
		out:       start.Out,
		screen:    start.Out,
		drives:    map[string]string{},
		script:    start.Script,
		functions: map[string]*syntax.Node{},
		aliases:   map[string]string{},
		jumps:     map[string][]state{},
		plain:     session.NewUnknown(shell.Unknown{Spelling: "$(…)", Relative: true}),
	}
	for name, content := range start.Env {
		sh.variables[envPrefix+strings.ToUpper(name)] = text(content)
	}
	if input := start.In.Text(); input != "" {
		sh.variables["input"] = lines(input)
	}
	return sh
}

// Run follows a command line.
func (sh *Shell) Run(code string) { sh.invoke(sh.parse(code), invocation{inPlace: true}) }

// RunFile follows a script file with arguments, as pwsh -File does.
func (sh *Shell) RunFile(file, code string, words []string) {
	var args []argument
	for _, word := range words {
		args = append(args, wordArgument(word))
	}
	sh.runFile(file, code, invocation{args: args})
}

func (sh *Shell) parse(code string) *syntax.Node {
	script, err := syntax.Parse(code, sh.session)
	if err != nil {
		sh.host.Unparsed(err)
	}
	return script
}

func (sh *Shell) runFile(file, code string, call invocation) {
	outer, root, path := sh.script, sh.variables[rootKey], sh.variables[pathKey]
	sh.script = true
	sh.variables[pathKey] = text(file)
	sh.variables[rootKey] = text(parentOf(file))
	sh.invoke(sh.parse(code), call)
	sh.script = outer
	sh.restore(map[string]value{rootKey: root, pathKey: path})
}

// Waiting is the [shell.Shell] of a call that hands code to the host, which finds
// its text and hands it back: a script file, or the text of Invoke-Expression.
type Waiting struct {
	sh   *Shell
	call invocation
}

// Eval implements [shell.Shell].
func (w Waiting) Eval(_ shell.Call, host shell.Host, file, code string) {
	outer := w.sh.host
	if w.sh.host = host; file == "" {
		w.sh.invoke(w.sh.parse(code), w.call)
	} else {
		w.sh.runFile(file, code, w.call)
	}
	w.sh.host = outer
}
