package facts_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestLargeOrdinaryInput(t *testing.T) {
	prose := numbered("Line %d of %d, with `code`, $(words) and \"quotes\".\n", 2000)
	content := strings.Repeat(prose, 5<<20/len(prose)+1)
	expect(t, facts.Of(event.Event{Tool: event.Write, Args: map[string]any{"path": "a", "content": content}}, sealed()),
		"write project:a")
	for _, command := range []string{
		"cat > a <<'E'\n" + content + "E",
		"cat > a <<E\n" + numbered("Line %d of %d in $PWD for $NAME.\n", 2000) + "E",
		"python3 - <<'E'\n" + numbered("x%d = compute(x, %d) # note\n", 2000) + "open('a', 'w')\nE",
		numbered("echo %d %d && ", 1000) + "touch a",
		numbered("if [ -f %d ]; then F=\"$F -%d\"; fi\n", 100) + "go test $F > a",
	} {
		input := ofCommand(command, sealed())
		input.Args = map[string]any{"command": command[:40]}
		expect(t, input, "write project:a")
	}
}

func TestColoursDoNotMultiply(t *testing.T) {
	env := project(t,
		map[string]string{"a.sh": `if [ -t 1 ]; then R='\033[0;31m' N=$(tput sgr0); else R= N=; fi; echo "$R" a "$N"`})
	if lines := strings.Join(describe(ofCommand("sh a.sh", env)), "\n"); strings.Count(lines, "run echo") != 1 {
		t.Error(lines)
	}
}

func TestLimits(t *testing.T) {
	env := project(t, map[string]string{
		"huge.sh":  strings.Repeat("# filler\n", facts.MaxScriptBytes/8),
		"Makefile": "V40 = x\n" + numbered("V%d = $(V%[2]d)$(V%[2]d)\n", 40) + "all:\n\techo $(V0)\n",
	})
	for name, command := range map[string]string{
		"nesting":   strings.Repeat("$(", 1000) + "x" + strings.Repeat(")", 1000),
		"braces":    "echo " + strings.Repeat("{a,b}", 40),
		"doubling":  "x=a;" + strings.Repeat("x=$x$x;", 60),
		"loops":     strings.Repeat("for x in a b c d e f g h; do ", 12) + ":" + strings.Repeat("; done", 12),
		"functions": numbered("f%d() { f%[2]d; f%[2]d; };", 40) + "f0",
		"fork bomb": ":(){ :|:& };:",
		"wrappers":  strings.Repeat("env ", 1000) + "x",
		"commands":  numbered("x %d %d;", facts.MaxCommands+1),
		"paths":     "rm" + numbered(" a%d b%d", facts.MaxPaths),
		"scripts":   numbered("echo sh s%[2]d > s%[1]d;", 2*facts.MaxScriptDepth) + "sh s0",
		"files":     "echo x > a;" + strings.Repeat("cat a a > a;", 60),
		"inline":    "python3 -c 'x=\"a\"\n" + strings.Repeat("x=x+x\n", 60) + "'",
		"brackets":  "node -e '" + strings.Repeat("[", 100_000) + "'",
		"words":     "x" + strings.Repeat(" a", 4<<20),
		"size":      "sh huge.sh",
		"makefile":  "make",
	} {
		t.Run(name, func(t *testing.T) {
			if unseen := ofCommand(command, env).Unseen; len(unseen) == 0 ||
				unseen[len(unseen)-1].Kind != facts.OverLimit {
				t.Errorf("got %+v, want a limit", unseen)
			}
		})
	}
}

// wellFormed fails unless the facts can be given to a policy as they are.
func wellFormed(t *testing.T, input facts.Input) {
	t.Helper()
	for _, command := range input.Commands {
		if len(command.Argv) == 0 || command.Wrappers == nil || command.Env == nil || command.Flags == nil {
			t.Fatalf("incomplete command %+v", command)
		}
	}
	for _, path := range input.Paths {
		if path.Path == "" || path.Zone == "" || path.Command >= len(input.Commands) {
			t.Fatalf("incomplete path %+v", path)
		}
	}
	for _, unseen := range input.Unseen {
		for _, producer := range unseen.Producers {
			if producer < 0 || producer >= len(input.Commands) {
				t.Fatalf("%+v names no command", unseen)
			}
		}
	}
	if _, err := json.Marshal(input); err != nil {
		t.Fatal(err)
	}
}

// TestDamagedCommands leaves each character out of each case in turn, and cuts
// each quoted program short at every point.
func TestDamagedCommands(t *testing.T) {
	for command := range cases(t) {
		for i := range len(command) {
			wellFormed(t, ofCommand(command[:i]+command[i+1:], sealed()))
			wellFormed(t, ofCommand(command[:i]+"'", sealed()))
		}
	}
}

func FuzzCommandLine(f *testing.F) {
	for command := range cases(f) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) { wellFormed(t, ofCommand(command, sealed())) })
}

// FuzzCode gives one text to each of the readers behind the shell.
func FuzzCode(f *testing.F) {
	for command := range cases(f) {
		if _, code, ok := strings.Cut(command, "'"); ok {
			f.Add(strings.TrimSuffix(code, "'"))
		}
	}
	f.Add("A := $(if $(B),a,$(foreach x,b c,$(x:.c=.o)))\ndefine D\nx\nendef\na: b\n\t$(call D,$@)\n%: x%\n\ty\n")
	f.Add("a := 'x' / `y`\nalias b := c\nc *d=a: (e a)\n  {{d}}\ne f:\n  #!/bin/sh\n  g\n")
	f.Add("package main\nfunc (s S) a(b string) error {\n\tc, _ := os.Open(`d`)\n}\n" +
		"func main() {\n\tfor _, e := range []string{\"f\"} {\n\t\thttp.Post(e)\n\t}\n}\n")
	f.Fuzz(func(t *testing.T, code string) {
		const line = `for p in python3 node ruby perl; do echo "$C" | $p; done; php -r "$C";` +
			` awk "$C"; sed "$C"; find $C; curl $C; http $C
			echo "$C" | tee Makefile justfile Taskfile.yml package.json a.go; make; just; task; npm test; go run a.go`
		wellFormed(t, facts.Of(event.Event{Tool: event.Shell,
			Args: map[string]any{"command": line, "env": map[string]any{"C": code}}}, sealed()))
	})
}
