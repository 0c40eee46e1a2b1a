package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// TestRecordedSessions replays each client's payloads through the real hook, in a
// small project: context is injected, a harmless call passes, a risky one is stopped,
// and a broken page's findings go back to the model.
func TestRecordedSessions(t *testing.T) {
	bin, err := testbin.Build("...")
	if err != nil {
		t.Fatal(err)
	}
	for client, test := range map[string]struct{ start, shell, edited, stopped string }{
		"claude":   {"SessionStart", "PreToolUse-Bash", "PostToolUse-Edit", `"permissionDecision":"ask"`},
		"codex":    {"SessionStart", "PreToolUse-Bash", "PostToolUse-apply_patch", `"permissionDecision":"deny"`},
		"opencode": {"session.created", "tool.execute.before-bash", "tool.execute.after-edit", `{"deny":`},
		"openclaw": {"before_prompt_build", "before_tool_call-exec", "toolResultMiddleware-write", `{"ask":`},
		"gemini":   {"SessionStart", "BeforeTool-run_shell_command", "AfterTool-write_file", `"decision":"deny"`},
		"copilot":  {"sessionStart", "preToolUse-bash", "postToolUse-edit", `"permissionDecision":"ask"`},
		"cursor":   {"sessionStart", "preToolUse-Shell", "postToolUse-Write", `"permission":"deny"`},
		"vscode":   {"SessionStart", "PreToolUse-run_in_terminal", "PostToolUse-create_file", `"permissionDecision":"ask"`},
		"generic":  {"bootstrap", "before_tool-shell", "after_tool-write", `"decision":"needs_approval"`},
	} {
		t.Run(client, func(t *testing.T) {
			r := newReplay(t, bin, client)
			if reply := r.send(test.start); !strings.Contains(reply, "Mind the kettle.") {
				t.Errorf("no context in %q", reply)
			}
			if reply := r.send(test.shell); reply != "" && !strings.Contains(reply, `"allow"`) {
				t.Errorf("a harmless call got %q", reply)
			}
			if reply := r.send(test.shell, "echo hello", "git push origin main"); !strings.Contains(reply, test.stopped) || !strings.Contains(reply, "external_write") {
				t.Errorf("a risky call got %q", reply)
			}
			if err := os.WriteFile(filepath.Join(r.site, "content", "tea.md"), []byte("---\ntitle: [Tea\n---\n"), 0o644); err != nil {
				t.Fatal(err)
			}
			if reply := r.send(test.edited, "a.txt", "content/tea.md", "b.txt", "content/tea.md"); !strings.Contains(reply, "frontmatter.valid") {
				t.Errorf("no findings in %q", reply)
			}
		})
	}
}

type replay struct {
	t                       *testing.T
	bin, client, home, site string
}

func newReplay(t *testing.T, bin, client string) replay {
	t.Helper()
	home := t.TempDir()
	err := os.CopyFS(home, fstest.MapFS{
		".config/gatepost/gatepost.yaml": {Data: []byte("context: {content: Mind the kettle.}\n")},
		"site/gatepost.yaml":             {Data: []byte("after_tool: {match: {artifact: content/*.md}, checks: [frontmatter.valid]}\n")},
		"site/content/_index.md":         {Data: []byte("---\ntitle: Home\n---\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return replay{t, bin, client, home, filepath.Join(home, "site")}
}

// send returns the hook's reply to a recorded payload, changed by pairs of old and new text.
func (r replay) send(name string, changes ...string) string {
	r.t.Helper()
	payload, err := os.ReadFile(filepath.Join(testbin.Root(), "fixtures", "payloads", r.client, name+".json"))
	if err != nil {
		r.t.Fatal(err)
	}
	eventName, _, _ := strings.Cut(name, "-")
	hook := exec.Command(filepath.Join(r.bin, "gatepost"), "hook", "--agent", r.client, "--event", eventName)
	hook.Dir, hook.Env = r.site, []string{"HOME=" + r.home, "USERPROFILE=" + r.home, "PATH=" + os.Getenv("PATH")}
	hook.Stdin = strings.NewReader(strings.NewReplacer(append(changes, "/home/dev", filepath.ToSlash(r.home))...).Replace(string(payload)))
	reply, err := hook.Output()
	if hook.ProcessState == nil {
		r.t.Fatal(err)
	}
	return string(reply)
}
