//go:build e2e && linux

//nolint:thelper // The functions that each runs are tests, not helpers.
package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/session/notify/telegram"
	"github.com/gatepost/gatepost/internal/session/notify/telegram/telegramtest"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// articleOwner is the Telegram user that the example names.
const articleOwner = 1234567

// TestArticleWorkflow runs the worked example's own script: the agent writes,
// fails, mends and asks, the owner approves, and the push goes out with one receipt.
func TestArticleWorkflow(t *testing.T) {
	each(t, []client{claude, openclaw}, func(t *testing.T, c client) {
		m, chat := newMachine(t), telegramtest.New(t)
		article := func(link string) string {
			return "---\ntitle: Context windows\ndate: 2026-03-02T09:00:00Z\n---\n\nSee [the others](" + link + ").\n"
		}
		page := m.path("content/ai/context.md")
		model := newModel(t,
			c.write(page, article("/no-such-page/")),
			c.write(page, article("/ai/")),
			c.shell("git add content && git commit -m 'Add an article'"),
			c.shell("git push origin main"),
		)
		c.prepare(m, model.URL)
		m.useArticleExample(chat.URL, c)
		bot := m.command(t.Context(), telegram.TokenVariable+"="+chat.Token, "gatepost", "bot")
		job, output := m.command(t.Context(), "sh", "publish.sh", c.name), new(bytes.Buffer)
		job.Stdout, job.Stderr = output, output
		if bot.Start() != nil || job.Start() != nil {
			t.Fatal("the bot or the job did not start")
		}
		t.Cleanup(func() { _ = bot.Wait() })

		await(t, "the request", func() bool { return len(chat.Calls("sendMessage")) > 0 })
		request := chat.Await("sendMessage", 1)
		expectText(t, "the request", request.Text, "git push origin main", "Context windows", "content/ai/context.md")
		expectText(
			t,
			"the remote before the approval",
			m.run("git", "-C", m.remote, "log", "-1", "--format=%s", "main"),
			"Example",
		)
		chat.Press(articleOwner, request, 0)
		if err := job.Wait(); err != nil || strings.Contains(output.String(), telegram.TokenVariable) {
			t.Errorf("the job: %v\n%s", err, output)
		}

		expect(t, model, 1, "the finding", "[links.internal]")
		expectText(t, "the remote", m.run("git", "-C", m.remote, "show", "main:content/ai/context.md"), article("/ai/"))
		expectText(t, "the receipt", chat.Await("sendMessage", 2).Text, "published", "content/ai/context.md")
		m.run(telegram.TokenVariable+"="+chat.Token, "gatepost", "send")
		if messages := chat.Calls("sendMessage"); len(messages) != 2 {
			t.Errorf("want a request and one receipt, got %+v", messages)
		}
	})
}

// useArticleExample makes the site the worked example, pushed and trusted, with its chat on loopback.
func (m *machine) useArticleExample(chatURL string, c client) {
	m.t.Helper()
	m.run("cp", "-r", filepath.Join(testbin.Root(), "fixtures", "article-workflow")+"/.", ".")
	settings, err := os.ReadFile(m.path("gatepost.yaml"))
	if err != nil {
		m.t.Fatal(err)
	}
	m.write("gatepost.yaml", strings.Replace(string(settings), "-1001234567}", "-1001234567, api_url: '"+chatURL+"'}", 1))
	m.run("git", "checkout", "--quiet", "-B", "main")
	m.run("git", "add", ".")
	m.run("git", "commit", "--quiet", "--message", "Example")
	m.run("git", "push", "--quiet", "origin", "main")
	m.run("gatepost", "init", "--agent", c.name)
	m.run("gatepost", "trust", "--yes")
}

func expectText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.2000s", what, part, text)
		}
	}
}
