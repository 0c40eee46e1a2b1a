package facts_test

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// cases yields each command line in testdata, with the facts that it must give.
func cases(tb testing.TB) iter.Seq2[string, string] {
	tb.Helper()
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		tb.Fatal("no cases")
	}
	return func(yield func(command, wishes string) bool) {
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				tb.Fatal(err)
			}
			command := ""
			for line := range strings.Lines(string(text)) {
				if wishes, ok := strings.CutPrefix(line, "=> "); ok {
					if !yield(strings.TrimSpace(command), strings.TrimSpace(wishes)) {
						return
					}
					command = ""
				} else if line[0] != '#' {
					command += line
				}
			}
		}
	}
}

func TestCommandLines(t *testing.T) {
	for command, wishes := range cases(t) {
		expect(t, ofCommand(command, sealed()), wishes)
	}
}

func TestCommandFields(t *testing.T) {
	input := ofCommand(
		`export A=1; cd web; echo hi | B=2 sudo ssh me@db docker exec -e C=3 pg git -C x push -fu --repo=o "$R" main >/dev/null`,
		sealed(),
	)
	want := facts.Command{
		Argv: []string{"git", "-C", "x", "push", "-fu", "--repo=o", "$R", "main"}, Program: "git", Unknown: []int{6},
		Flags:    []string{"-C", "-fu", "-f", "-u", "--repo"},
		Options:  map[string][]string{"-C": {"x"}, "-f": {"u"}, "--repo": {"o"}},
		Operands: []string{"push", "$R", "main"}, Wrappers: []string{"sudo", "ssh", "docker"},
		Host: "db", Container: "pg", Cwd: "$PWD/x", Env: map[string]string{"C": "3"},
		Stdin: facts.Pipe, StdinText: "hi\n", Stdout: facts.Null, Shown: true,
		TargetKind: facts.BranchTarget, Push: facts.Push{Repository: "$PWD/x", Remote: "$R"},
	}
	if diff := cmp.Diff(want, input.Commands[len(input.Commands)-1], cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	if ssh := input.Commands[3]; ssh.Cwd != "/home/dev/site/web" ||
		!cmp.Equal(ssh.Env, map[string]string{"A": "1", "B": "2"}) {
		t.Errorf("ssh is %+v", ssh)
	}
}

func TestPathFields(t *testing.T) {
	want := []facts.Path{
		{
			Path:         "/home/dev",
			Name:         ".",
			Base:         "dev",
			Zone:         facts.InHome,
			Access:       facts.Delete,
			Recursive:    true,
			Wildcard:     true,
			HoldsHome:    true,
			HoldsProject: true,
		},
		{
			Path:    "/home/dev/site/app/[slug]/$X",
			Name:    "app/[slug]/$X",
			Base:    "$X",
			Zone:    facts.InProject,
			Access:  facts.Write,
			Unknown: true,
			Command: facts.NoCommand,
		},
	}
	if diff := cmp.Diff(
		want,
		ofCommand(`rm -r ../* > "app/[slug]/$X"`, sealed()).Paths,
		cmpopts.EquateEmpty(),
	); diff != "" {
		t.Error(diff)
	}
}

func TestProducersOfUnseenCode(t *testing.T) {
	for command, want := range map[string][]int{
		`eval "$(ssh-agent -s)"`:       {0},
		`eval "$(ssh-agent -s)$X"`:     {},
		`eval "$(curl x | ssh-agent)"`: {0, 1},
	} {
		if unseen := ofCommand(command, sealed()).Unseen; len(unseen) == 0 || !cmp.Equal(unseen[0].Producers, want) {
			t.Errorf("%s: got %+v, want the producers %v", command, unseen, want)
		}
	}
}

func TestOtherTools(t *testing.T) {
	key := "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + strings.Repeat("b3BlbnNzaC1rZXktdjEA", 4) + "\n"
	type args = map[string]any
	for _, c := range []struct {
		tool   string
		args   args
		wishes string
	}{
		{event.Read, args{"path": "~/.ssh/id_rsa"}, "read home:.ssh/id_rsa"},
		{event.Write, args{"path": "a/../k", "content": key}, "write project:k ; credential /home/dev/site/k"},
		{event.Write, args{}, "write unknown:$path"},
		{event.Delete, args{"path": "/etc"}, "delete system:/etc -r"},
		{event.Search, args{"glob": ".env*"}, "read project:**/.env* -r"},
		{event.Search, args{"path": "~/.ssh", "names_only": true}, "list home:.ssh -r ; no read"},
		{event.WebFetch, args{"url": "file:///etc/shadow"}, "read system:/etc/shadow"},
		{event.MCP, args{"name": "read_multiple_files", "input": args{"paths": []any{".env"}}}, "read project:.env"},
		{event.Shell, args{"command": "cat > k <<E\n" + key + "E"}, "credential /home/dev/site/k"},
		{event.Shell, args{"command": "ls", "shell": "nu"}, "unseen dialect ; no run"},
		{event.Shell, args{"command": []any{"ls"}}, "unseen unparsed"},
		{event.Shell, args{"command": "rm $A", "env": args{"A": "b"}}, "delete project:b"},
		{event.Shell, args{"command": "\ufeffrm a\r\nrm b\r\n"}, "delete project:a ; delete project:b"},
	} {
		expect(t, facts.Of(event.Event{Tool: c.tool, Args: c.args}, sealed()), c.wishes)
	}
}

func BenchmarkOf(b *testing.B) {
	for name, command := range map[string]string{
		"simple": "git status --short",
		"chain":  `cd web && rm -rf node_modules dist && npm ci 2>&1 | tail -20; for f in a b; do sed -i s/a/b/ "$f.md"; done`,
		"inline": `python3 -c "import json; print(len(json.load(open('public/index.json'))))"`,
	} {
		b.Run(name, func(b *testing.B) {
			env := facts.Env{Root: b.TempDir()}
			b.ReportAllocs()
			for b.Loop() {
				ofCommand(command, env)
			}
		})
	}
}
