package policytest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// TestTutorial follows the manual's steps in an empty folder: it saves each Rego
// block that names a file, and runs each console block.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testbin.Root(), "docs", "writing-a-policy.md"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(testbin.Path(t, "gatepost"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Chdir(t.TempDir())
	steps := 0
	for _, block := range strings.Split(string(page), "\n```")[1:] {
		label, body, _ := strings.Cut(block, "\n")
		if file, ok := strings.CutPrefix(label, "rego "); ok {
			if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, []byte(body+"\n"), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if label == "console" {
			for _, step := range strings.Split("\n"+body, "\n$ ")[1:] {
				command, shown, _ := strings.Cut(step, "\n")
				t.Run(command, func(t *testing.T) { runStep(t, command, shown) })
				steps++
			}
		}
	}
	if steps == 0 {
		t.Error("the page has no steps")
	}
}

// runStep checks that a command prints each line that the page shows.
func runStep(t *testing.T, command, shown string) {
	t.Helper()
	if _, err := exec.LookPath(strings.Fields(command)[0]); err != nil {
		t.Skip(err)
	}
	output, err := exec.CommandContext(t.Context(), "sh", "-c", command).CombinedOutput()
	if err != nil && !strings.HasPrefix(command, "gatepost gate") {
		t.Fatalf("%v\n%s", err, output)
	}
	for line := range strings.Lines(shown) {
		if !strings.Contains(string(output), strings.TrimSpace(line)) {
			t.Errorf("want %q in:\n%s", line, output)
		}
	}
}
