package syntax_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/testutil/need"
)

var more = flag.String("scripts", "", "a JSON list of further scripts to compare with PowerShell")

func scripts(tb testing.TB) []string {
	tb.Helper()
	text, err := os.ReadFile("testdata/scripts.txt")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n----\n")
}

// outline lists the commands and method calls below a node, as outline.ps1 does.
func outline(node *syntax.Node) (found []string) {
	name := func(node *syntax.Node) string {
		if node.Kind == syntax.Word || node.Kind == syntax.String {
			return node.Text
		}
		return ""
	}
	count := -1
	for _, child := range node.Children {
		found = append(found, outline(child)...)
		if child.Kind == syntax.Verbatim {
			count++
		}
		if child.Kind != syntax.Redirect {
			count++
		}
	}
	switch node.Kind {
	case syntax.Command:
		if name(node.Children[0]) == "using module" {
			return found
		}
		return append(found, fmt.Sprintf("%s/%d", name(node.Children[0]), count))
	case syntax.Call:
		return append(found, "."+name(node.Children[1])+"()")
	}
	return found
}

// without returns the elements of a that b does not have as often.
func without(a, b []string) []string {
	a = slices.Clone(a)
	for _, element := range b {
		if i := slices.Index(a, element); i >= 0 {
			a = slices.Delete(a, i, i+1)
		}
	}
	return a
}

func TestAgreesWithPowerShell(t *testing.T) {
	pwsh, sources := need.Program(t, "pwsh"), scripts(t)
	if *more != "" {
		text, _ := os.ReadFile(*more)
		if err := json.Unmarshal(text, &sources); err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	list, _ := json.Marshal(sources)
	if err := os.WriteFile(filepath.Join(home, "list.json"), list, 0o600); err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), pwsh, "-NoProfile", "-File", "testdata/outline.ps1", home+"/list.json")
	run.Env = append(os.Environ(), "HOME="+home, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	run.Stderr = t.Output()
	out, err := run.Output()
	answers := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(answers) != len(sources) {
		t.Fatalf("%d answers for %d scripts: %v", len(answers), len(sources), err)
	}
	for i, source := range sources {
		var want []string
		if err := json.Unmarshal([]byte(answers[i]), &want); err != nil {
			t.Fatal(err)
		}
		tree, err := syntax.Parse(source, new(shell.Session))
		switch got := outline(tree); {
		case (err != nil) != (want == nil):
			t.Errorf("script %d, %.80q: valid in PowerShell: %v; our error: %v", i, source, want != nil, err)
		case err == nil && len(without(got, want))+len(without(want, got)) > 0:
			t.Errorf("script %d, %.80q: missed %q, added %q", i, source, without(want, got), without(got, want))
		}
	}
}

func TestLineEndsAndByteOrderMark(t *testing.T) {
	for _, source := range scripts(t) {
		want, wantErr := syntax.Parse(source, new(shell.Session))
		got, err := syntax.Parse("\ufeff"+strings.ReplaceAll(source, "\n", "\r\n"), new(shell.Session))
		if (err == nil) != (wantErr == nil) || !slices.Equal(outline(got), outline(want)) {
			t.Errorf("%q: got %q, %v", source, outline(got), err)
		}
	}
}

func TestDeepNestingIsPastTheLimit(t *testing.T) {
	for _, opener := range []string{"(", "{", "@{a=", `"$(`, "!", "[a]", "$a[", "$a.b(", "$a=", "1 ? 1 : ", "[a(",
		"if(1){"} {
		var session shell.Session
		if _, err := syntax.Parse(strings.Repeat(opener, 100_000), &session); err != nil || session.Exceeded == "" {
			t.Errorf("%s: error %v, exceeded %q", opener, err, session.Exceeded)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, source := range scripts(f) {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var session shell.Session
		tree, err := syntax.Parse(source, &session)
		if err != nil || session.Exceeded != "" {
			return
		}
		// A valid script means the same inside a block.
		inner, err := syntax.Parse("&{"+tree.Text+"\n\n}", &session)
		if session.Exceeded == "" && err == nil && len(outline(inner)) != len(outline(tree))+1 {
			t.Errorf("%q alone gives %q, and in a block %q", source, outline(tree), outline(inner))
		}
	})
}
