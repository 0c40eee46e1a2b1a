package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/need"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

const commitAll = "git init -q && git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm start"

// TestGuides follows each page that teaches by steps, in a new folder. It appends each
// block that names a file to that file, and runs the commands of each console block.
func TestGuides(t *testing.T) {
	manual := pages()
	for page, prepare := range map[string]string{
		"guide-developer.md": `mkdir docs && echo '# Setup' > docs/setup.md &&
			printf '# Shop\n\nSee [the setup](docs/setup.md).\n' > README.md && ` + commitAll,
		"guide-site.md":       `cp -R "$REPO/fixtures/demo-site/." . && rm gatepost.yaml && ` + commitAll,
		"guide-platform.md":   "",
		"writing-a-policy.md": "",
	} {
		t.Run(page, func(t *testing.T) {
			enterNewFolder(t)
			runStep(t, prepare, "")
			if steps := follow(t, manual[page]); steps == 0 {
				t.Error("the page has no steps")
			}
		})
	}
}

func enterNewFolder(t *testing.T) {
	t.Helper()
	t.Setenv("PATH", must(testbin.Build("..."))+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("REPO", testbin.Root())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GATEPOST_WARM", "0")
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, "")
	}
	t.Chdir(t.TempDir())
}

func follow(t *testing.T, page string) (steps int) {
	t.Helper()
	blocks := strings.Split(page, "\n```")
	for i := 1; i < len(blocks); i += 2 {
		label, body, _ := strings.Cut(blocks[i], "\n")
		if _, file, named := strings.Cut(label, " "); named {
			appendTo(t, file, body+"\n")
		}
		if label != "console" {
			continue
		}
		for _, step := range strings.Split("\n"+body, "\n$ ")[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			t.Run(command, func(t *testing.T) {
				need.Program(t, strings.Fields(command)[0])
				runStep(t, command, shown)
			})
			steps++
		}
	}
	return steps
}

func appendTo(t *testing.T, name, text string) {
	t.Helper()
	before, _ := os.ReadFile(name) // The file may be new.
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, append(before, text...), 0o644); err != nil {
		t.Fatal(err)
	}
}

// runStep checks that a command prints each line that the page shows. Only a command
// that shows a decision or findings may exit 1.
func runStep(t *testing.T, command, shown string) {
	t.Helper()
	step := exec.CommandContext(t.Context(), "sh", "-c", command)
	output, err := step.CombinedOutput()
	judges := strings.HasPrefix(command, "gatepost gate") || strings.HasPrefix(command, "gatepost check")
	if err != nil && (!judges || step.ProcessState.ExitCode() != 1) {
		t.Fatalf("%v\n%s", err, output)
	}
	for line := range strings.Lines(shown) {
		if !strings.Contains(string(output), strings.TrimSpace(line)) {
			t.Errorf("want %q in:\n%s", line, output)
		}
	}
}
