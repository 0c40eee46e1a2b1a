//go:build unix

package hook_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestAuditLinesStandAlone(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", "audit: {file: ~/logs/audit.jsonl}\n"+noTODO)
	w.Git("remote", "add", "origin", "https://ann:hunter2@forge.test/a/b.git")
	logs := filepath.Join(w.home, "logs")
	w.ask("ls")
	if _, err := os.Stat(logs); err == nil {
		t.Error("an untrusted project chose a file to write")
	}
	w.trust()
	push := w.call("Bash", object{"command": "npm publish --token hunter2"})
	w.send("PreToolUse", push)
	w.send("PostToolUse", push)
	w.shell("ls")
	w.write("docs/a.md", "TODO\n")

	var got []string
	for text := range strings.Lines(w.stored(logs, "")) {
		var line object
		if err := json.Unmarshal([]byte(text), &line); err != nil || strings.Contains(text, "hunter2") {
			t.Fatalf("%v in %s", err, text)
		}
		for _, field := range []string{"ts", "run_id", "user", "host", "version", "policy_revision"} {
			if value, _ := line[field].(string); value == "" {
				t.Errorf("no %s in %s", field, text)
			}
		}
		if line["remote"] != "https://forge.test/a/b.git" || line["branch"] != "main" {
			t.Errorf("wrong remote or branch in %s", text)
		}
		got = append(got, fmt.Sprint(line["event"]))
	}
	if want := "approval before_tool after_tool approval before_tool before_tool checked"; strings.Join(got, " ") != want {
		t.Errorf("events %v, want %s", got, want)
	}
	for _, args := range [][]string{{"report"}, {"report", logs}} {
		w.says(w.gatepost("", args...), "Stopped: 1", "packages", "published, outcome succeeded: npm publish --token [redacted]")
	}
}

func TestAuditSurvivesParallelHooksAndRotation(t *testing.T) {
	const hooks = 24
	w := newWorkspace(t, "gatepost.yaml", "audit: {file: ~/logs/audit.jsonl}\n")
	w.trust()
	file := filepath.Join(w.home, "logs", "audit.jsonl")
	var running sync.WaitGroup
	for i := range hooks {
		call := w.call("Bash", object{"command": fmt.Sprint("echo ", i, strings.Repeat(" word", 150))})
		running.Go(func() {
			if w.send("PreToolUse", call); i%6 == 0 {
				_ = os.Rename(file, fmt.Sprint(file, ".", i)) // Another may have just rotated it.
			}
		})
	}
	running.Wait()
	w.says(w.gatepost("", "report", "--format=json", filepath.Dir(file)), fmt.Sprintf(`"calls": %d,`, hooks), `"unreadable_lines": 0`)
}
