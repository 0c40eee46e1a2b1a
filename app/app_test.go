package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/builtin"
)

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	dir = t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func expect(t *testing.T, dir string, status int, part string, argv ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), part) {
		t.Fatalf("%q gave status %d, want %d and %q:\n%s", argv, cmd.ProcessState.ExitCode(), status, part, output)
	}
}

// The module is made of the manual's own examples.
func TestAnOutsideModuleAddsACheck(t *testing.T) {
	repository, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	const self = "github.com/gatepost/gatepost"
	// It takes over this module's versions, so that it builds without the network.
	files := map[string]string{
		"go.mod": strings.Replace(read(t, "../go.mod"), "module "+self, "module example.com/ours", 1) +
			fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", self, repository),
		"go.sum": read(t, "../go.sum"),
	}
	for _, block := range regexp.MustCompile("(?s)```go (\\S+)\n(.*?)```").FindAllStringSubmatch(read(t, "../docs/writing-a-check.md"), -1) {
		files[block[1]] = block[2]
	}
	module := write(t, files)
	program := filepath.Join(module, "gatepost.exe")
	expect(t, module, 0, "ok", "go", "test", "-vet=off", ".")
	expect(t, module, 0, "", "go", "build", "-buildvcs=false", "-o", program, ".")

	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	project := write(t, map[string]string{
		"gatepost.yaml": "after_tool:\n  match: {artifact: '*.md'}\n  checks: [diff.clean, text.banned: {word: tbd, use: the}]\n",
		"a.md":          "In tbd end\n",
	})
	expect(t, project, 1, `a.md:1:4: "tbd" would be published`, program, "check")
	expect(t, project, 0, "verified: 1 fault fixed; 2 checks passed", program, "check", "--fix")
}

func TestChecksThatAreRefused(t *testing.T) {
	run := func(context.Context, *checks.Pass) error { return nil }
	for want, extra := range map[string]*checks.Check{
		`two checks are named "command"`: {Name: "command", Run: run},
		"small letters":                  {Name: "Text.Banned", Run: run},
		"no Run function":                {Name: "idle"},
		"<nil>":                          {Name: "text.banned", Run: run},
	} {
		if got := fmt.Sprint(validate(append(builtin.All(), extra))); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
