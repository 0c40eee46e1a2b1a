package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/internal/testutil/gittest"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

func TestHookCheckAndCIGiveTheSameFindings(t *testing.T) {
	const page = "content/posts/2026-04-01-oolong.md"
	bin, err := testbin.Build("...")
	if err != nil {
		t.Fatal(err)
	}
	site := gittest.New(t)
	if err := os.CopyFS(site.Dir, os.DirFS(filepath.Join(testbin.Root(), "fixtures", "demo-site"))); err != nil {
		t.Fatal(err)
	}
	site.Commit()
	const content = "---\ntitle: Oolong\ndate: 2026-04-02T09:00:00Z\n---\n\n" +
		"See the [steeping time](/brewing/#steeping) and (the kettle)[/kettle/].\n"
	site.Write(page, content)

	env := []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GATEPOST_WARM=0"}
	gatepost := func(stdin string, status int, args ...string) string {
		cmd := exec.Command(filepath.Join(bin, "gatepost"), args...)
		cmd.Dir, cmd.Stdin, cmd.Env = site.Dir, strings.NewReader(stdin), env
		output, err := cmd.Output()
		if cmd.ProcessState.ExitCode() != status {
			t.Fatalf("gatepost %s: %v, want status %d\n%s", args[0], err, status, output)
		}
		return string(output)
	}
	findings := func(output string) (lines []string) {
		for line := range strings.SplitSeq(output, "\n") {
			if strings.HasSuffix(line, "]") {
				lines = append(lines, line)
			}
		}
		return lines
	}

	want := findings(gatepost("", 1, "check", "--offline", page))
	for i, check := range []string{"frontmatter.date_matches_schedule", "links.internal", "lint.markdown"} {
		if len(want) != 3 || !strings.HasPrefix(want[i], page+":") || !strings.Contains(want[i], "["+check) {
			t.Fatalf("check does not report the fault for %s: %q", check, want)
		}
	}
	if diff := cmp.Diff(want, findings(gatepost("", 1, "ci", "--offline", "--base", "main"))); diff != "" {
		t.Errorf("(-check +ci):\n%s", diff)
	}

	payload, _ := json.Marshal(map[string]any{
		"hook_event_name": "PostToolUse", "session_id": "same", "cwd": site.Dir,
		"tool_name": "Write", "tool_input": map[string]string{"file_path": site.Path(page), "content": content},
	})
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal([]byte(gatepost(string(payload), 0, "hook", "--agent", "claude")), &reply); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, findings(reply.HookSpecificOutput.AdditionalContext)); diff != "" {
		t.Errorf("(-check +hook):\n%s", diff)
	}
}
