//go:build unix

package hook_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNoProjectOrVariableLoosensManagedChecks(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", "stop_rounds: 0\nmode: observe\n"+noTODO)
	managed := filepath.Join(w.home, "managed.yaml")
	if err := os.WriteFile(managed, []byte("audit: {file: audit.jsonl}\n"+noTODO), 0o600); err != nil {
		t.Fatal(err)
	}
	w.trust()
	w.env = append(w.env, "GATEPOST_MANAGED="+managed, "GATEPOST_CANARY=1")
	w.send("SessionStart", nil)
	w.Write("docs/a.md", "TODO <!-- gatepost:ignore command -->\n")
	w.send("Stop", nil)
	w.answerAtTerminal("approve", "s1")
	w.says(w.gatepost("", "finish"), "s1: failed", "Checks: command no-todo failed")

	w.write("docs/b.md", "TODO\n")
	w.says(w.send("Stop", nil), `"block"`, "round 1 of 3", "docs/b.md")
	w.says(reply{stdout: w.stored(w.home, "audit.jsonl")}, `"event":"before_tool"`)
}
