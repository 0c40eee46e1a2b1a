package main

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/session/notify/telegram"
	"github.com/gatepost/gatepost/internal/session/notify/telegram/telegramtest"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// TestArticleWorkflow plays the agent's part in fixtures/article-workflow.
func TestArticleWorkflow(t *testing.T) {
	const run, owner = "article-2026-03-02", 1234567
	chat := telegramtest.New(t)
	sources := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/paper" {
			http.NotFound(w, r)
		}
	}))
	defer sources.Close()
	w := articleWorkplace(t, chat)
	w.env = append(w.env, "GATEPOST_RUN_ID="+run, "GATEPOST_SCOPE=article-publish")
	bot := w.command("bot")
	w.must(bot.Start())
	t.Cleanup(func() { _ = bot.Wait() })

	// The agent starts, and writes an article for the wrong day with a dead link.
	w.expect(w.hook("SessionStart", payload{"source": "startup"}), "Mondays and Thursdays", "gatepost note --goal")
	w.expect(w.hook("PreToolUse", bash(`gatepost note --goal "Explain context windows"`)))
	w.gatepost(0, "note", "--goal", "Explain context windows")
	w.expect(w.write("content/ai/context.md", article("2026-03-03", sources.URL+"/gone")), "date_matches_schedule", "404")
	w.expect(w.hook("Stop", nil), `"block"`)
	w.expect(w.gatepost(1, "status", run), "content/ai/context.md is failed")

	// It mends the article. Only the checks at a stop or a push can verify it.
	w.write("content/ai/context.md", article("2026-03-02", sources.URL+"/paper"))
	w.expect(w.gatepost(1, "status", run), "content/ai/context.md is unverified")

	// It asks the verifier and commits, which its scope allows.
	review := bash("")
	review["tool_name"], review["tool_input"] = "Agent", payload{"subagent_type": "verifier", "prompt": "Review it."}
	w.expect(w.hook("PreToolUse", review))
	w.expect(w.hook("SubagentStart", payload{"agent_id": "a1", "agent_type": "verifier"}), "against its sources")
	w.expect(w.hook("PreToolUse", bash("git add content/ai/context.md && git commit -m 'Add an article'")))

	// The push waits for the owner, and for nobody else.
	w.expect(w.hook("PreToolUse", bash("git push origin main")), "gatepost approve")
	request := chat.Await("sendMessage", 1)
	w.expect(request.Text, "needs_approval", run, "git push origin main")
	chat.Press(owner+1, request, 0)
	chat.Await("answerCallbackQuery", 1)
	w.expect(w.hook("PreToolUse", bash("git push origin main")), "gatepost approve")
	chat.Press(owner, request, 0)
	w.expect(chat.Await("answerCallbackQuery", 2).Text, "approved")
	push := bash("git push origin main")
	w.expect(w.hook("PreToolUse", push))
	push["tool_response"] = payload{"stdout": "", "interrupted": false}
	w.expect(w.hook("PostToolUse", push))

	// The end of a turn sends nothing, and the end of the run one receipt.
	w.expect(w.hook("Stop", nil))
	w.expectMessages(chat, 1)
	w.expect(w.hook("SessionEnd", nil))
	w.expect(chat.Await("sendMessage", 2).Text, "completed", run, "content/ai/context.md is verified",
		"frontmatter.date_matches_schedule passed", "links.http_status_is_200 passed", "hugo.build passed", "git push origin main")
	w.gatepost(0, "finish")

	// A rerun neither pushes nor sends anything again.
	w.session = "second"
	w.expect(w.hook("SessionStart", payload{"source": "startup"}), "Explain context windows", "git push origin main")
	w.expect(w.hook("PreToolUse", bash("git push origin main")), "already done")
	w.expect(w.hook("Stop", nil) + w.hook("SessionEnd", nil))
	w.gatepost(0, "finish")
	w.expectMessages(chat, 2)

	w.gatepost(0, "log", "verify")
	records, _ := filepath.Glob(filepath.Join(w.root, ".gatepost", "runs", "*", run+".md"))
	w.expect(w.read(records...), "run_id: "+run, "agent: claude", "status: verified", "scope: article-publish", "by Telegram user 1234567")
	if changed := w.git("status", "--porcelain"); changed != "?? content/ai/context.md\n" {
		t.Errorf("git sees these changes:\n%s", changed)
	}
	w.expectNowhere(chat.Token)
}

func TestArticleDraftScope(t *testing.T) {
	chat := telegramtest.New(t)
	w := articleWorkplace(t, chat)
	w.env = append(w.env, "GATEPOST_SCOPE=article-draft")
	w.expect(w.write("layouts/all.html", "x"), "out_of_scope")
	w.expect(w.hook("PreToolUse", bash("ls")), "out_of_scope")
	w.expectMessages(chat, 2)
}

func TestCredentialReachesNoFileOrMessage(t *testing.T) {
	chat := telegramtest.New(t)
	w := articleWorkplace(t, chat)
	w.env = append(w.env, "GATEPOST_SCOPE=article-publish")
	credential := "ghp_" + strings.Repeat("aB3xY9", 6)
	w.expect(w.hook("PreToolUse", bash("git push https://me:"+credential+"@git.example.org/site main")), "gatepost approve")
	w.hook("UserPromptSubmit", payload{"prompt": "use " + credential})
	w.gatepost(0, "note", "--decision", "use "+credential)
	w.hook("SessionEnd", nil)
	w.expectMessages(chat, 1)
	shown := chat.Await("sendMessage", 1).Text + w.gatepost(1, "status", w.session) + w.gatepost(2, "approve", w.session) + w.gatepost(2, "allow", w.session)
	if w.expect(shown, "git.example.org/site"); strings.Contains(shown, credential) {
		t.Error(shown)
	}
	w.expectNowhere(credential)
}

// TestUntrustedProjectGetsNoToken has a cloned project name its own server.
func TestUntrustedProjectGetsNoToken(t *testing.T) {
	chat := telegramtest.New(t)
	w := articleWorkplace(t, chat)
	w.env = append(w.env, "GATEPOST_SCOPE=article-publish")
	w.hook("PreToolUse", bash("git push origin main"))
	chat.Await("sendMessage", 1)

	w.gatepost(0, "trust", "--revoke")
	w.expect(w.hook("PreToolUse", bash("git push origin other")), "gatepost approve")
	w.expect(w.gatepost(2, "bot"), "gatepost trust")
	w.expectMessages(chat, 1)
}

// articleWorkplace is the fixture, committed and trusted, with its addresses on loopback.
func articleWorkplace(t *testing.T, chat *telegramtest.Server) *workplace {
	t.Helper()
	testbin.Path(t, "gatepost-hugo")
	w := newWorkplace(t)
	w.env = append(w.env, telegram.TokenVariable+"="+chat.Token, "GATEPOST_MANAGED="+filepath.Join(w.root, "job.yaml"))
	w.must(os.CopyFS(w.root, os.DirFS(filepath.Join(testbin.Root(), "fixtures", "article-workflow"))))
	file := filepath.Join(w.root, "gatepost.yaml")
	w.must(os.WriteFile(file, []byte(strings.NewReplacer(
		"-1001234567}", "-1001234567, api_url: '"+chat.URL+"'}",
		"links.http_status_is_200", "links.http_status_is_200: {private_hosts: true}",
	).Replace(w.read(file))), 0o600))
	w.git("init", "--quiet")
	w.git("add", ".")
	w.git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Start")
	w.gatepost(0, "trust", "--yes")
	return w
}

func article(day, link string) string {
	return "---\ntitle: Context windows\ndate: " + day + "T09:00:00Z\n---\n\nSee [the paper](" + link + ").\n"
}

// write plays a call of the Write tool, and returns what the hooks said.
func (w *workplace) write(name, content string) string {
	w.Helper()
	path := filepath.Join(w.root, name)
	call := bash("")
	call["tool_name"], call["tool_input"] = "Write", payload{"file_path": path, "content": content}
	if objection := w.hook("PreToolUse", call); objection != "" {
		return objection
	}
	w.must(os.WriteFile(path, []byte(content), 0o600))
	return w.hook("PostToolUse", call)
}

// expect asserts that the output has each of the parts, or is empty if none is given.
func (w *workplace) expect(output string, parts ...string) {
	w.Helper()
	if len(parts) == 0 && output != "" {
		w.Fatalf("want silence, got\n%s", output)
	}
	for _, part := range parts {
		if !strings.Contains(output, part) {
			w.Fatalf("%q is missing from\n%s", part, output)
		}
	}
}

// expectMessages empties the outbox and counts what the chat has received.
func (w *workplace) expectMessages(chat *telegramtest.Server, n int) {
	w.Helper()
	w.gatepost(0, "send")
	if got := chat.Calls("sendMessage"); len(got) != n {
		w.Fatalf("want %d messages, got %+v", n, got)
	}
}

func (w *workplace) read(files ...string) (all string) {
	w.Helper()
	for _, file := range files {
		content, err := os.ReadFile(file)
		w.must(err)
		all += string(content)
	}
	return all
}

func (w *workplace) git(args ...string) string {
	w.Helper()
	git := exec.Command("git", args...)
	git.Dir, git.Env = w.root, w.env
	output, err := git.CombinedOutput()
	if err != nil {
		w.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// expectNowhere searches the project and the home folder for a credential.
func (w *workplace) expectNowhere(credential string) {
	w.Helper()
	w.must(filepath.WalkDir(filepath.Dir(w.root), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), credential) {
				w.Errorf("%s holds the credential", path)
			}
		}
		return nil
	}))
}
