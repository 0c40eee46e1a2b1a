// Package batch follows a command line or batch file of Windows' cmd without
// running it, as package shell describes.
//
// cmd's own commands reach the host as the POSIX commands that do the same, so
// that one policy covers both shells: rd /s a is rm -r a.
package batch

import (
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// dirKey is the variable that holds the working folder.
const dirKey = "CD"

// variables holds every value that each variable could have, by its name in
// upper case. It is nil where no path through the script leads.
type variables map[string][]string

// Shell is one cmd process.
type Shell struct {
	session *shell.Session
	host    shell.Host
	given   map[string]string
	in, out *shell.Stream
	// now is the present state. read is the state when the running line was read,
	// which is what %NAME% sees.
	now, read variables
	// letters holds the variables of the running for loops.
	letters map[byte]string
	// stack holds the folders that pushd left.
	stack [][]string
	// file is nil on a command line.
	file *file
}

// New returns a new cmd process. The names in start.Given are in upper case.
func New(session *shell.Session, start shell.Start) *Shell {
	sh := &Shell{
		session: session, host: start.Host, given: start.Given, in: start.In, out: start.Out,
		now: variables{}, letters: map[byte]string{},
	}
	for name, value := range start.Env {
		sh.now[strings.ToUpper(name)] = []string{value}
	}
	sh.now[dirKey] = []string{start.Dir}
	return sh
}

// Run follows a command line.
func (sh *Shell) Run(code string) {
	for _, line := range sh.parse(code) {
		sh.line(line)
	}
}

// Caller is the [shell.Shell] of a program that cmd starts, which may turn out to
// be a batch file. That then runs in the same process.
type Caller struct{ sh *Shell }

// Eval implements [shell.Shell].
func (c Caller) Eval(call shell.Call, host shell.Host, name, code string) {
	outer := c.sh.host
	c.sh.host = host
	c.sh.RunFile(name, code, call.Words[1:])
	c.sh.host = outer
}

func (sh *Shell) parse(code string) []*node {
	lines, err := parse(sh.session, code)
	if err != nil {
		sh.host.Unparsed(err)
	}
	return lines
}

func (sh *Shell) line(line *node) {
	outer := sh.read
	sh.read = sh.snapshot()
	sh.follow(line)
	sh.read = outer
}

func (sh *Shell) snapshot() variables {
	sh.session.Spend(len(sh.now)/32, 0)
	return maps.Clone(sh.now)
}

// merge returns the state that either of two paths could leave.
func (sh *Shell) merge(a, b variables) variables {
	if a == nil {
		return b
	}
	sh.session.Spend((len(a)+len(b))/16, 0)
	for name := range b {
		a[name] = sh.values(a, name)
	}
	for name, values := range a {
		if b != nil {
			values = shell.Union(slices.Clip(values), sh.values(b, name))
		}
		if len(values) > shell.MaxValues {
			const kept = shell.MaxValues - 1
			values = append(values[:kept:kept], sh.session.Derive("%"+name+"%", values[kept:]...))
		}
		a[name] = values
	}
	return a
}

// values returns what a variable could hold. One that the script has not set is unknown.
func (sh *Shell) values(in variables, name string) []string {
	if values := in[name]; values != nil {
		return values
	}
	if value, ok := sh.given[name]; ok {
		return []string{value}
	}
	return []string{sh.session.Variable(name)}
}

// branches follows each arm from the present state.
func (sh *Shell) branches(arms ...func()) {
	before := sh.now
	var merged variables
	for _, arm := range arms {
		sh.now = before
		sh.now = sh.snapshot()
		arm()
		merged = sh.merge(merged, sh.now)
	}
	sh.now = merged
}

func (sh *Shell) follow(command *node) {
	if sh.now == nil {
		return
	}
	sh.session.Nest(func() {
		switch command.kind {
		case simple:
			sh.simple(command.words[0])
		case sequence:
			sh.sequence(command.children)
		case pipeline:
			sh.pipeline(command.children)
		case group:
			sh.redirected(sh.expand(command.words[0])[0], func(string) { sh.follow(command.children[0]) })
		case condition:
			sh.condition(command)
		case loop:
			sh.loop(command)
		}
	})
}

// sequence expects each command to succeed, but a jump after the first is one
// that && or || may skip.
func (sh *Shell) sequence(commands []*node) {
	for i, command := range commands {
		if i == 0 || command.kind != pipeline || sh.file == nil {
			sh.follow(command)
			continue
		}
		before := sh.snapshot()
		if sh.follow(command); sh.now == nil {
			sh.now = before
		}
	}
}

func (sh *Shell) pipeline(stages []*node) {
	in, out := sh.in, sh.out
	for i, stage := range stages {
		if sh.out = out; i < len(stages)-1 {
			sh.out = shell.NewStream(shell.Pipe, "")
		}
		sh.follow(stage)
		sh.in = sh.out
	}
	sh.in, sh.out = in, out
}

func (sh *Shell) condition(test *node) {
	arms := []func(){func() { sh.follow(test.children[0]) }, func() {
		if len(test.children) > 1 {
			sh.follow(test.children[1])
		}
	}}
	if test.words[0] == "not" {
		slices.Reverse(arms)
	}
	// Branches are decided only in a batch file, where the arguments choose what is done.
	left, right, operator := sh.expand(test.words[1]), sh.expand(test.words[3]), test.words[2]
	if dirs := sh.now[dirKey]; operator == "exist" && len(sh.letters) == 0 && len(dirs) == 1 && len(right) == 1 &&
		sh.host.Look(dirs[0], strings.Trim(right[0], `"`)) == shell.RegularFile {
		arms = arms[:1]
	}
	if both := left[0] + right[0]; sh.file != nil && len(sh.letters) == 0 && len(left)+len(right) == 2 &&
		shell.Known(both) && !strings.Contains(both, "!") && (operator == "equ" || operator == "neq") &&
		(left[0] == right[0] || !strings.EqualFold(left[0], right[0])) {
		if (left[0] == right[0]) == (operator == "equ") {
			arms = arms[:1]
		} else {
			arms = arms[1:]
		}
	}
	sh.branches(arms...)
}
