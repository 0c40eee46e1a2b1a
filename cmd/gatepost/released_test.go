package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// releasedHome unpacks what the first release stored, and returns its project
// and a function that runs a shell command there.
func releasedHome(t *testing.T, name string) (site string, run func(command, input string) (string, int)) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the files were stored on a POSIX system")
	}
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	bin, buildErr := testbin.Build("...")
	if err != nil || buildErr != nil {
		t.Fatal(err, buildErr)
	}
	home := project.Resolve(t.TempDir())
	site = filepath.Join(home, "site")
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(site)))
	// Requests expire, so the run that waits is moved to the present.
	in := func(d time.Duration) string { return time.Now().UTC().Add(d).Format("2006-01-02T15:04") }
	moved := strings.NewReplacer("/home/dev", home, "LONGHASH", hash, "SHORTHASH", hash[:16],
		"2027-01-03T02:06", in(-time.Minute), "2027-01-03T14:06", in(12*time.Hour))
	files := fstest.MapFS{}
	for _, file := range archive.Files {
		files[moved.Replace(file.Name)] = &fstest.MapFile{Data: []byte(moved.Replace(string(file.Data)))}
	}
	for name, file := range files {
		if dir, isLedger := strings.CutSuffix(name, "ledger-000001.jsonl"); isLedger {
			file.Data, files[dir+"head"].Data = reseal(file.Data)
		}
	}
	if err := os.CopyFS(home, files); err != nil {
		t.Fatal(err)
	}
	return site, func(command, input string) (string, int) {
		shell := exec.Command("sh", "-c", command)
		shell.Dir, shell.Stdin = site, strings.NewReader(input)
		shell.Env = []string{"HOME=" + home, "PATH=" + bin + ":" + os.Getenv("PATH")}
		output, _ := shell.CombinedOutput()
		return string(output), shell.ProcessState.ExitCode()
	}
}

// reseal computes a ledger's hashes again, as that release did, because they cover the project's path.
func reseal(stored []byte) (ledger, head []byte) {
	previous, lines := "", 0
	for line := range strings.Lines(string(stored)) {
		fields, _, _ := strings.Cut(line, `,"prev":`)
		body := fmt.Appendf(nil, `%s,"prev":%q`, fields, previous)
		previous, lines = fmt.Sprintf("%.16x", sha256.Sum256(body)), lines+1
		ledger = fmt.Appendf(ledger, "%s,\"hash\":%q}\n", body, previous)
	}
	position := fmt.Sprintf("v1 segment 1 offset %d seq %d hash %q", len(ledger), lines, previous)
	return ledger, fmt.Appendf(nil, "%-127s\n", position)
}

func TestReleasedStateOpensWhole(t *testing.T) {
	_, run := releasedHome(t, "released.txtar")
	for command, want := range map[string]string{
		"gatepost log verify":           "runs: 1, lines: 13",
		"gatepost status":               "released  verified",
		"gatepost status released":      "File: content/tea.md is verified\nChecks: frontmatter.valid passed\n",
		"gatepost doctor | grep config": "ok    configuration: is valid, and hooks hold none of it back",
	} {
		if output, status := run(command, ""); status != 0 || !strings.Contains(output, want) {
			t.Errorf("%s: status %d, without %q:\n%s", command, status, want, output)
		}
	}
}

func TestReleasedRequestsOpen(t *testing.T) {
	_, run := releasedHome(t, "released_waiting.txtar")
	for command, want := range map[string]string{
		"gatepost log verify": "runs: 1, lines: 16",
		"gatepost status":     "Run r1 waits: kubectl delete pod x\n  gatepost approve 3dfe978b",
		"gatepost report":     "Calls: 3. Stopped: 2.",
	} {
		if output, _ := run(command, ""); !strings.Contains(output, want) {
			t.Errorf("%s lacks %q:\n%s", command, want, output)
		}
	}
}

func TestReleasedHooksStillGate(t *testing.T) {
	site, run := releasedHome(t, "released.txtar")
	for name, test := range map[string]struct{ file, event string }{
		"claude":  {".claude/settings.json", "PreToolUse"},
		"codex":   {".codex/hooks.json", "PreToolUse"},
		"copilot": {".github/hooks/gatepost.json", "preToolUse"},
		"cursor":  {".cursor/hooks.json", "preToolUse"},
		"gemini":  {".gemini/settings.json", "BeforeTool"},
	} {
		client, err := clients.Named(name)
		items, _ := agent.ReadSetting(filepath.Join(site, test.file), "hooks", test.event).([]any)
		if err != nil || len(items) == 0 {
			t.Fatalf("%s has no hook: %v", name, err)
		}
		handler, _ := items[0].(map[string]any)
		if group := agent.Object(handler).List("hooks"); group != nil {
			handler, _ = group[0].(map[string]any)
		}
		command := agent.Object(handler).Text("command", "bash")
		if output, status := run(command, client.Setup.Canary("ls", site).Line()); status != 0 || strings.Contains(output, "ask") {
			t.Errorf("%s: a harmless call got %d and %s", name, status, output)
		}
		if output, _ := run(command, client.Setup.Canary("git push", site).Line()); !strings.Contains(output, "external_write") {
			t.Errorf("%s: a push got %s", name, output)
		}
	}
}
