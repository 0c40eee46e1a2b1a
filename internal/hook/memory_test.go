//go:build unix

package hook_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

// did sends both hooks of a call that is not really run, and returns the first answer.
func (w *workspace) did(tool string, input object, end string, response any) reply {
	w.Helper()
	call := w.call(tool, input)
	answer := w.send("PreToolUse", call)
	if end != "" {
		after := maps.Clone(call)
		after["tool_response"] = response
		w.send(end, after)
	}
	return answer
}

func TestARunRemembersItsOwnFiles(t *testing.T) {
	w := newWorkspace(t)
	w.Write("draft.txt", "old")
	w.shell("mkdir scratch && echo a > scratch/a.txt && echo A=1 > .env")
	w.shell("sed s/old/new/ draft.txt > next.txt && mv next.txt draft.txt")
	w.silent(w.ask("rm -r scratch .env"))
	w.says(w.ask("rm draft.txt"), `"ask"`, "git cannot bring back")
	w.session = "s2"
	w.says(w.ask("rm -r scratch"), `"ask"`, "scratch/a.txt")
}

func TestARunRemembersWhatThePersonAllowed(t *testing.T) {
	w := newWorkspace(t)
	w.Git("init", "--quiet", filepath.Join(w.home, "library"))
	write := object{"file_path": filepath.Join(w.home, "library", "a.txt"), "content": "a"}
	read := object{"command": "ssh web uptime"}
	for _, end := range []string{"", "PostToolUse"} { // A call that never ran was not approved.
		w.says(w.did("Write", write, end, nil), `"ask"`, "further writes there pass")
		w.says(w.did("Bash", read, end, nil), `"ask"`, "further reads there pass")
	}
	w.silent(w.did("Write", write, "", nil))
	w.silent(w.ask("ssh web df -h"))
	w.says(w.ask("ssh web reboot"), `"ask"`)
	w.session = "s2"
	w.says(w.did("Write", write, "", nil), `"ask"`)
}

func TestARunRemembersTheContainersThatStarted(t *testing.T) {
	w := newWorkspace(t)
	id := strings.Repeat("3f", 32)
	w.did("Bash", object{"command": "docker run -d --name taken postgres"}, "PostToolUseFailure", nil)
	w.did("Bash", object{"command": "docker run -d --name db postgres"}, "PostToolUse", object{"stdout": id + "\n"})
	w.silent(w.ask("docker rm -f db " + id[:12]))
	w.says(w.ask("docker rm -f taken"), `"ask"`, "did not start")
}

func TestARunRemembersTheOpenPage(t *testing.T) {
	w := newWorkspace(t)
	const open, click = "mcp__playwright__browser_navigate", "mcp__playwright__browser_click"
	local := object{"url": "http://localhost:3000"}
	w.did(open, local, "PostToolUse", "- Page URL: http://localhost:3000/\n")
	w.silent(w.did(click, object{}, "PostToolUse", "- Page URL: https://login.example.com/\n"))
	w.says(w.did(click, object{}, "", nil), `"ask"`)
	w.did(open, local, "PostToolUse", nil)
	w.did(open, object{"url": "https://example.com"}, "", nil) // The end of this call is never reported.
	w.says(w.did(click, object{}, "", nil), `"ask"`)
}
