//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// TestSiteIsMendedAndPushedFromAWorktree is the main job from end to end. The agent
// renames a heading, which breaks a link on a page that it has not touched.
func TestSiteIsMendedAndPushedFromAWorktree(t *testing.T) {
	const (
		push    = "git push origin tea"
		publish = "git add -A && git commit -m 'Rename a heading' && " + push
	)
	m := newMachine(t)
	worktree := filepath.Join(m.home, "tea worktree")
	kettle := func(heading string) string { return "---\ntitle: Kettle\n---\n\n## " + heading + "\n\nWait.\n" }
	tea := func(anchor string) string { return "---\ntitle: Tea\n---\n\n[Heat water](/kettle/#" + anchor + ").\n" }
	model := newModel(t,
		claude.shell("sed -i s/Boiling/Heating/ content/kettle.md"),
		claude.shell(publish),
		toolCall{},
		claude.shell("sed -i s/#boiling/#heating/ content/tea.md"),
		claude.shell(publish),
	)
	m.write("content/kettle.md", kettle("Boiling"))
	m.write("content/tea.md", tea("boiling"))
	command := setUp(m, claude, model, "--agent", "claude")
	m.configure("before_tool: {allow: [{command: " + push + "}]}\n")
	m.run("git", "add", ".")
	m.run("git", "commit", "--quiet", "--message", "Add two pages")
	m.run("git", "push", "--quiet", "origin", "HEAD:refs/heads/main")
	m.run("git", "worktree", "add", "--quiet", "-b", "tea", worktree)
	m.site = worktree
	m.run(command...)

	if !strings.Contains(model.lastMessage(2), "hook") || !strings.Contains(model.lastMessage(2), "gatepost") {
		t.Errorf("the push of the broken site was not refused: %s", model.lastMessage(2))
	}
	expect(t, model, 3, "the refusal to stop", "round 1 of 3")
	if reason := model.lastMessage(3); !strings.Contains(reason, "content/tea.md:5") {
		t.Errorf("the refusal does not name the other page's link: %s", reason)
	}
	expect(t, model, -1, "a refusal after the repair", "round 2 of 3")
	remote := func(args ...string) string { return m.run(append([]string{"git", "-C", m.remote}, args...)...) }
	if got := remote("show", "tea:content/kettle.md", "tea:content/tea.md"); got != kettle("Heating")+tea("heating") {
		t.Errorf("the remote has:\n%s", got)
	}
	if commits := remote("rev-list", "--count", "main..tea"); commits != "1\n" {
		t.Errorf("the remote got %s commits, want only the mended one", commits)
	}
	m.run("grep", "-rq", "^status: verified$", ".gatepost/runs")
}
