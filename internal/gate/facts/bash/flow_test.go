package bash_test

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryPossibleValueIsFollowed(t *testing.T) {
	for script, want := range map[string]string{
		`x=a; if q; then x=b; elif r; then x=c; fi; show $x`: "[a][b][c]",
		`x=a; case $y in 1) x=b;; *) x=c;; esac; show $x`:    "[b][c]",
		`x=a; make && x=b; show $x`:                          "[a][b]",
		`make && x=b; show $x`:                               "[b]",
		`make 2>&1 | tail -1 && x=b; show $x`:                "[b]",
		`make | grep -q a && x=b; show $x`:                   "[$x][b]",
		`! make | tail && x=b; show $x`:                      "[$x][b]",
		`x=a; (x=b); x=c | cat; x=d & show $x`:               "[a]",
		`x=a; while q; do show $x; x=b; done`:                "[a][a][b]",
		`f() { x=$1; }; f a; show $x`:                        "[a]",
		`f() { show $1; f b; }; f a`:                         "[a][b]",
		`trap 'show $x' EXIT; x=a`:                           "[a]",
		`alias s='show a'; s b`:                              "[a][b]",
		`cd a; pushd /b; popd; show $PWD; cd -; show $PWD`:   "[/a][/b]",
		`show ${x:-a}`:                                       "[$x][a]",
		`show "$x/a" $((1+1)) ${#x}`:                         "[$x/a][$((…))][${#x}]",
		`x=a; ((x++)); show $x`:                              "[$x]",
		`x=a; unset x; show "$x"`:                            "[]",
		`false && show a; exit; show b`:                      "[a][b]",
	} {
		if got, _ := follow(script, nil); sorted(got) != sorted(want) {
			t.Errorf("%s\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestArgumentsChooseTheBranchOfAScript(t *testing.T) {
	for script, want := range map[string]string{
		`case $1 in -v) show a;; *) show b;; esac`:            "[a]",
		`if [ "$2" = x ]; then show a; else show b; fi`:       "[a]",
		`[[ $# -gt 2 ]] && show a; show b`:                    "[b]",
		`[ -n "$1" ] && exit; show a`:                         "",
		`while getopts v: o; do show $o $OPTARG; done`:        "[v][x]",
		`while [ $# -gt 0 ]; do show $1; shift; done`:         "[-v][x]",
		`if [ "$y" = x ]; then show a; else show b; fi`:       "[a][b]",
		`show ${y:-a}; if [ -z "$z" ]; then z=b; fi; show $z`: "[a][b]",
	} {
		if got, _ := follow(script, []string{"-v", "x"}); got != want {
			t.Errorf("%s\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestStatementsBeforeASyntaxErrorAreFollowed(t *testing.T) {
	if got, _ := follow(
		"show a\nshow 'b",
		nil,
	); !strings.HasSuffix(got, "[a]") ||
		!strings.Contains(got, "closing quote") {
		t.Errorf("got %s", got)
	}
}

func TestLimits(t *testing.T) {
	for script, want := range map[string]string{
		strings.Repeat("( ", 300) + "a" + strings.Repeat(" )", 300): "levels of nesting",
		"show " + strings.Repeat("{a,b}", 30):                       "statements and words",
		"x=aaaaaaaa;" + strings.Repeat("x=$x$x;", 40):               "bytes after expansion",
		"f() { f | f & }; f":                                        "forks itself",
	} {
		if _, exceeded := follow(script, nil); !strings.Contains(exceeded, want) {
			t.Errorf("%.40s: exceeded %q, want %q", script, exceeded, want)
		}
	}
}

// sorted puts what was shown in order, since the order of possible values is free.
func sorted(shown string) string {
	return strings.Join(slices.Sorted(strings.SplitAfterSeq(shown, "]")), "")
}
