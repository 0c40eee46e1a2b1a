package bot

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/notify/telegram"
	"github.com/gatepost/gatepost/internal/session/notify/telegram/telegramtest"
	"github.com/gatepost/gatepost/internal/session/runs"
)

const owner, neighbour, stranger = 11, 22, 33

type chat struct {
	*testing.T
	*telegramtest.Server
}

func newChat(t *testing.T) chat {
	t.Helper()
	c := chat{t, telegramtest.New(t)}
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv(telegram.TokenVariable, c.Token)
	return c
}

// settings has the neighbour own every project but /site.
func (c chat) settings(root string) (*config.Config, error) {
	cfg := &config.Config{Notify: config.Notify{Telegram: &config.Telegram{ChatID: -5, APIURL: c.URL}}}
	if cfg.ApprovalOwner.Telegram = []int64{neighbour}; root == "/site" {
		cfg.ApprovalOwner.Telegram = []int64{owner}
	}
	return cfg, nil
}

func (c chat) serve(ctx context.Context) error {
	return (&Bot{Root: "/site", Settings: c.settings, Log: io.Discard}).Serve(ctx)
}

// start runs a bot until the test ends, and returns how it ended.
func (c chat) start() <-chan error {
	ended := make(chan error, 1)
	go func() {
		ended <- c.serve(c.Context())
		close(ended)
	}()
	c.Cleanup(func() { <-ended })
	c.Drain()
	return ended
}

// push tries a push in a run that is named after its project.
func (c chat) push(project string, cfg *config.Config) approval.Resolution {
	c.Helper()
	run, _ := runs.Open("run-" + project[1:])
	run.Origin.Project = project
	action := approval.Action{Events: []event.Event{{Tool: event.Shell, Args: map[string]any{"command": "git push"}}}}
	resolution, err := approval.Resolve(c.Context(), run, cfg, action, event.Verdict{Decision: event.NeedsApproval})
	if err != nil {
		c.Fatal(err)
	}
	return resolution
}

func TestButtonsObeyOnlyTheOwner(t *testing.T) {
	c := newChat(t)
	cfg, _ := c.settings("/site")
	c.start()
	c.push("/site", cfg)
	request := c.Await("sendMessage", 1)
	for i, step := range []struct {
		user   int64
		notice string
		status approval.Status
	}{
		{stranger, "only an approval owner", approval.Pending},
		{neighbour, "only an approval owner", approval.Pending},
		{owner, "approved", approval.Approved},
		{owner, "no open request", approval.Pending},
	} {
		c.Press(step.user, request, 0)
		if notice, status := c.Await("answerCallbackQuery", i+1).Text, c.push("/site",
			cfg).Status; !strings.Contains(notice, step.notice) || status != step.status {
			t.Errorf("press %d: %q, and the action is %s", i+1, notice, status)
		}
	}
	if c.Drain(); len(c.Calls("editMessageReplyMarkup")) != 1 {
		t.Error("the buttons were not removed once")
	}
}

func TestCommands(t *testing.T) {
	c := newChat(t)
	id := c.push("/site", new(config.Config)).ID
	c.push("/next", new(config.Config))
	from := telegram.Peer{ID: owner}
	c.Say(stranger, "/approve "+id)
	c.Say(stranger, "/status run-site")
	c.Say(stranger, "/status unknown")
	c.Say(owner, "/approve run-next")
	c.Say(owner, "/weather")
	c.Push(telegram.Update{})
	c.Push(telegram.Update{Message: &telegram.Message{From: from, Text: "/approve " + id, ForwardOrigin: []byte("{}")}})
	c.Push(telegram.Update{Message: &telegram.Message{From: from, Text: "/approve run-site",
		Date: time.Now().Add(-time.Hour).Unix()}})
	c.Say(owner, "/status@gatepost_bot  run-site")
	c.Say(owner, "/status <b>")
	c.Say(owner, "/Reject "+strings.ToUpper(id))
	c.Say(neighbour, "/approve run-next")
	c.Refuse(telegramtest.Failure{Code: 429, RetryAfter: 1})
	c.start()

	replies := c.Calls("sendMessage")
	wanted := []string{"newer than your message", "Waits for approval: " + id, `no run "<b>"`, "rejected " + id,
		"in run run-next: git push"}
	if len(replies) != len(wanted) {
		t.Fatalf("replies %+v", replies)
	}
	for i, want := range wanted {
		if !strings.Contains(replies[i].Text, want) {
			t.Errorf("reply %q lacks %q", replies[i].Text, want)
		}
	}
	if status := c.push("/site", new(config.Config)).Status; status != approval.Rejected {
		t.Errorf("the action is %s", status)
	}
}

func TestSecondPoller(t *testing.T) {
	c := newChat(t)
	first := c.start()
	if err := c.serve(t.Context()); err == nil || !strings.Contains(err.Error(), "already polling") {
		t.Errorf("a second bot on this machine: %v", err)
	}
	c.Say(owner, "/help")
	c.Drain()
	elsewhere, _ := telegram.New(c.URL)
	go func() { _, _ = elsewhere.Updates(t.Context(), 0) }()
	if err := <-first; err == nil || !strings.Contains(err.Error(), "another program is polling") {
		t.Errorf("with a poller elsewhere: %v", err)
	}
}

func TestWrongToken(t *testing.T) {
	c := newChat(t)
	t.Setenv(telegram.TokenVariable, "1:mistyped")
	err := c.serve(t.Context())
	if _, refused := errors.AsType[*telegram.Error](err); !refused ||
		!strings.Contains(err.Error(), telegram.TokenVariable) || strings.Contains(err.Error(), "mistyped") {
		t.Errorf("got %v", err)
	}
}
