package notify

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/notify/telegram"
	"github.com/gatepost/gatepost/internal/session/notify/telegram/telegramtest"
)

type outbox struct {
	*testing.T
	server *telegramtest.Server
	notify config.Notify
}

func newOutbox(t *testing.T) *outbox {
	t.Helper()
	server := telegramtest.New(t)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv(telegram.TokenVariable, server.Token)
	return &outbox{t, server, config.Notify{Telegram: &config.Telegram{ChatID: -5, APIURL: server.URL}}}
}

func (o *outbox) queue(message Message) {
	o.Helper()
	if err := Queue(o.notify, message); err != nil {
		o.Fatal(err)
	}
}

func (o *outbox) deliver() (sent int, kept string) {
	o.Helper()
	sent, parcels, err := Deliver(o.Context(),
		func(string) (*config.Config, error) { return &config.Config{Notify: o.notify}, nil })
	if err != nil {
		o.Error(err)
	}
	return sent, strings.Trim(fmt.Sprint(parcels), "[]")
}

func TestMessagesGoToAForumsTopic(t *testing.T) {
	o := newOutbox(t)
	o.notify.Telegram.TopicID = 12
	o.queue(Message{Kind: Failed, RunID: "r"})
	o.deliver()
	if got := o.server.Await("sendMessage", 1); got.ChatID != -5 || got.TopicID != 12 {
		t.Errorf("it went to chat %d, topic %d", got.ChatID, got.TopicID)
	}
}

func TestTextStaysText(t *testing.T) {
	o := newOutbox(t)
	o.queue(Message{Kind: NeedsApproval, RunID: "<i>r", Approval: "ab12",
		Action: "echo </pre><a href='x'> && \x1b[2J\u202e"})
	o.deliver()
	got := o.server.Await("sendMessage", 1)
	if want := `echo </pre><a href='x'> && \x1b[2J\u202e`; !strings.HasSuffix(got.Text, want) ||
		!strings.Contains(got.Text, "run <i>r") {
		t.Errorf("the chat shows %q", got.Text)
	}
	if buttons := got.Markup.Rows[0]; len(buttons) != 2 || buttons[0].Data != "/approve ab12" {
		t.Errorf("buttons %v", buttons)
	}
}

func TestCutActionHasNoApproveButton(t *testing.T) {
	o := newOutbox(t)
	o.queue(Message{Kind: NeedsApproval, Approval: "ab12", Action: strings.Repeat("🙂&", 3000)})
	o.deliver()
	got := o.server.Await("sendMessage", 1)
	if buttons := got.Markup.Rows[0]; len(buttons) != 1 || buttons[0].Text != "Reject" ||
		!strings.Contains(got.Text, "too long") {
		t.Errorf("buttons %v under %.200q", buttons, got.Text)
	}
}

func TestFailedMessageIsKeptAndSentOnce(t *testing.T) {
	o := newOutbox(t)
	o.server.Refuse(telegramtest.Failure{Code: 502, Description: "no route to /bot" + o.server.Token})
	o.queue(Message{Kind: Completed, RunID: "r", Project: "p"})
	if sent, kept := o.deliver(); sent != 0 || !strings.Contains(kept, "502") ||
		strings.Contains(kept, o.server.Token[8:]) {
		t.Errorf("sent %d, kept %q", sent, kept)
	}
	started := 0
	start := func() error { started++; return nil }
	if err := dispatch("p", start); err == nil ||
		!strings.Contains(err.Error(), "completed of run r has not reached telegram") {
		t.Errorf("the failure is reported as %v", err)
	}
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() { o.deliver() })
	}
	senders.Wait()
	if got := o.server.Calls("sendMessage"); len(got) != 1 || dispatch("p", start) != nil || started != 1 {
		t.Errorf("%d messages, and %d senders were started", len(got), started)
	}
}

func TestFloodControlIsObeyed(t *testing.T) {
	o := newOutbox(t)
	o.server.Refuse(telegramtest.Failure{Code: 429, RetryAfter: 1}, telegramtest.Failure{Code: 429, RetryAfter: 600})
	o.queue(Message{Kind: Failed})
	start := time.Now()
	for range 2 {
		if sent, kept := o.deliver(); sent != 0 || !strings.Contains(kept, "takes no message before") ||
			time.Since(start) < time.Second {
			t.Errorf("after %v: sent %d, kept %q", time.Since(start), sent, kept)
		}
	}
}

func TestPace(t *testing.T) {
	start := time.Now()
	var p pace
	for i := range 20 {
		p.Sent = append(p.Sent, start.Add(time.Duration(i)*time.Second))
	}
	if group, private := p.next(20).Sub(start), p.next(60).Sub(start); group != time.Minute ||
		private != 20*time.Second {
		t.Errorf("the next message goes to a group after %v, and to a person after %v", group, private)
	}
}

func TestTokenStaysWithItsServer(t *testing.T) {
	o := newOutbox(t)
	redirect := httptest.NewServer(http.RedirectHandler(o.server.URL+"/bot"+o.server.Token+"/sendMessage",
		http.StatusTemporaryRedirect))
	o.notify.Telegram.APIURL = redirect.URL
	o.queue(Message{Kind: Failed})
	for _, want := range []string{"307", "call Telegram"} {
		if sent, kept := o.deliver(); sent != 0 || !strings.Contains(kept, want) ||
			strings.Contains(kept, o.server.Token[8:]) {
			t.Errorf("sent %d, kept %q", sent, kept)
		}
		redirect.Close()
	}
}

func TestMessageWaitsForItsOwnBot(t *testing.T) {
	o := newOutbox(t)
	o.queue(Message{Kind: Failed})
	for token, want := range map[string]string{"": "is not set", "42:other": "another bot"} {
		t.Setenv(telegram.TokenVariable, token)
		if _, kept := o.deliver(); !strings.Contains(kept, want) {
			t.Errorf("with token %q: kept %q", token, kept)
		}
	}
}

func TestASenderWithoutTheTokenLeavesMessagesToARunningBot(t *testing.T) {
	o := newOutbox(t)
	unlock, err := LockBot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(telegram.TokenVariable, "")
	o.queue(Message{Kind: Failed})
	if sent, kept := o.deliver(); sent != 0 || strings.Contains(kept, "is not set") {
		t.Errorf("with a bot: sent %d, kept %q", sent, kept)
	}
	unlock()
	if _, kept := o.deliver(); !strings.Contains(kept, "is not set") {
		t.Errorf("without a bot: kept %q", kept)
	}
}

func TestExpiredRequestIsDropped(t *testing.T) {
	o := newOutbox(t)
	o.queue(Message{Kind: NeedsApproval, Expires: time.Now().Add(-time.Second)})
	if sent, kept := o.deliver(); sent != 0 || kept != "" {
		t.Errorf("sent %d, kept %q", sent, kept)
	}
}

func TestWebhookIsRetriedOnItsOwn(t *testing.T) {
	o := newOutbox(t)
	bodies := make(chan Message, 2)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body Message
		_ = json.NewDecoder(r.Body).Decode(&body)
		if bodies <- body; len(bodies) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer hook.Close()
	o.notify.Webhook = &config.Webhook{URL: hook.URL}
	o.queue(Message{Kind: Completed, RunID: "r"})
	for _, want := range []string{"completed of run r has not reached webhook: the server answered 503", ""} {
		if sent, kept := o.deliver(); sent != 1 || kept != want {
			t.Fatalf("sent %d, kept %q", sent, kept)
		}
	}
	if first, second := <-bodies, <-bodies; first.ID != second.ID || second.Kind != Completed || second.RunID != "r" {
		t.Errorf("the webhook got %+v, then %+v", first, second)
	}
}
