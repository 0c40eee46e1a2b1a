package bash_test

import (
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/testutil/need"
)

// recorder is a host that keeps the arguments of each call of show.
type recorder struct{ shown string }

func (r *recorder) Run(call shell.Call) {
	if call.Words[0] == "show" {
		r.shown += "[" + strings.Join(call.Words[1:], "][") + "]"
	}
}
func (*recorder) ReadFrom(_, _ string) string    { return "" }
func (*recorder) WroteTo(_, _, _ string, _ bool) {}
func (r *recorder) Unparsed(err error)           { r.shown += err.Error() }

func (*recorder) Look(_, _ string) shell.Presence { return shell.Undecided }

func (*recorder) Enter(dir, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

// follow returns what a command line shows or, with arguments, a script file.
func follow(script string, args []string) (shown, exceeded string) {
	host, stream, session := new(recorder), shell.NewStream(shell.Terminal, ""), new(shell.Session)
	bash.New(session, shell.Start{
		Host: host, Dir: "/", Given: map[string]string{"HOME": "/home/dev"}, In: stream, Out: stream,
		Script: args != nil, Args: args,
	}).Run(script)
	exceeded = session.Exceeded
	return session.Spell(host.shown), exceeded
}

// TestExpansionAgreesWithBash runs scripts that only print their words.
func TestExpansionAgreesWithBash(t *testing.T) {
	program := need.Program(t, "bash")
	for _, script := range []string{
		`show a\ b "a\b" "\$\"\\" 'a\' "" a""b $'a\tb'`,
		`x=' a  b '; show $x "$x" c${x}d`,
		`x=; show $x "$x" ${x:-a} ${x-b} "${x:+c}"`,
		`show {a,b}{1..2} "{a,b}" {a} x{,y}`,
		`show ~ ~/a "~" a~ a=~/b`,
		`x=a/b.c.d; show ${x%.*} ${x%%.*} ${x#*/} ${x/./_} ${x//./_} ${x:2:3}`,
		`x=(a "b c"); x+=(d); show "${x[@]}" "${x[*]}" ${x[1]} $x "p${x[@]}s" "${x[@]:1}"`,
		`set -- a "b c" d; shift; show "$@" "$1" $# "$3" "${@:2}"`,
		`set --; show x "$@"`,
		`IFS=,; x=a,b; show $x`,
		`x=a; x+=b; y=x; show ${!y}; x=c show $x`,
		`f() { local x=$1; show $x; }; x=a; f b; show $x`,
		`read a b <<< "1 2 3"; show "$a" "$b"; printf -v c '%s-' 1 2; show $c`,
		`for x in a "b c"; do show "$x"; done`,
	} {
		run := exec.CommandContext(t.Context(), program, "-c", `show() { printf '[%s]' "$@"; }; `+script)
		run.Env = []string{"HOME=/home/dev"}
		want, err := run.Output()
		if err != nil {
			t.Fatalf("%s: %v", script, err)
		}
		if got, _ := follow(script, nil); got != string(want) {
			t.Errorf("%s\n got %s\nwant %s", script, got, want)
		}
	}
}
