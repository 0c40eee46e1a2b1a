package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/sleep"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/notify/telegram"
	"github.com/gatepost/gatepost/internal/session/runs"
)

const usage = "/status RUN shows a run\n/approve ID lets a stopped action through once\n/reject ID refuses it"

var errStranger = errors.New("only an approval owner may do that")

// command is what a user asked for, by message or by button.
type command struct {
	user           int64
	verb, argument string
	sent           time.Time
}

func parse(user int64, line string, sent time.Time) command {
	words := append(strings.Fields(line), "", "")
	verb, _, _ := strings.Cut(words[0], "@") // In a group it is /verb@bot.
	return command{user, strings.ToLower(verb), words[1], sent}
}

func (b *Bot) handle(ctx context.Context, update telegram.Update) {
	if press := update.Press; press != nil {
		reply, err := b.run(ctx, parse(press.From.ID, press.Data, time.Now()))
		b.call(ctx, func() error { return b.client.Answer(ctx, press, reply) })
		if err == nil && press.Message != nil {
			b.call(ctx, func() error { return b.client.RemoveButtons(ctx, press.Message) })
		}
		return
	}
	message := update.Message
	if message == nil || message.ForwardOrigin != nil || !strings.HasPrefix(message.Text, "/") {
		return
	}
	reply, err := b.run(ctx, parse(message.From.ID, message.Text, time.Unix(message.Date, 0)))
	if reply != "" && !errors.Is(err, errStranger) {
		b.call(ctx, func() error { return b.client.Send(ctx, message.Place(), new(telegram.HTML).Block(reply)) })
	}
}

// call makes a call again after a 429, and logs a failure.
func (b *Bot) call(ctx context.Context, call func() error) {
	err := call()
	for tries := 1; tries < 3 && retryAfter(err) > 0 && sleep.For(ctx, retryAfter(err)); tries++ {
		err = call()
	}
	if err != nil && ctx.Err() == nil {
		b.logf("%v", err)
	}
}

// run carries out a command. On an error, the reply says it.
func (b *Bot) run(ctx context.Context, c command) (reply string, err error) {
	project := b.Root
	var act func() (string, error)
	switch c.verb {
	case "/status":
		var summary runs.Summary
		if summary, err = b.summary(c.argument); err == nil {
			project = summary.Project
		}
		act = func() (string, error) {
			return strings.Join(append([]string{"run " + summary.RunID + ": " + string(summary.Status)},
				summary.Lines(10)...), "\n"), nil
		}
	case "/approve", "/reject":
		var request approval.Request
		if request, err = approval.Find(c.argument); err == nil {
			project = request.Project
		}
		act = func() (string, error) { return answer(ctx, c, request) }
	case "/start", "/help":
		act = func() (string, error) { return usage, nil }
	default:
		return "", nil // It may be meant for another bot in the group.
	}
	if !b.owns(c.user, project) {
		err = errStranger
	} else if err == nil {
		reply, err = act()
	}
	if err != nil {
		reply = err.Error()
	}
	firstLine, _, _ := strings.Cut(reply, "\n")
	b.logf("%s from user %d: %s", c.verb, c.user, firstLine)
	return reply, err
}

func (b *Bot) owns(user int64, project string) bool {
	cfg, err := b.Settings(project)
	if err != nil {
		b.logf("%v", err)
		return false
	}
	return user != 0 && slices.Contains(cfg.ApprovalOwner.Telegram, user)
}

func (b *Bot) summary(id string) (runs.Summary, error) {
	run, err := runs.Named(b.Root, id)
	if err != nil {
		return runs.Summary{}, err
	}
	return run.Summary()
}

func answer(ctx context.Context, c command, request approval.Request) (string, error) {
	status := approval.Rejected
	if c.verb == "/approve" {
		status = approval.Approved
	}
	// Telegram holds messages for a day. One that names a run must not answer a
	// request that its sender cannot have seen.
	const clockSkew = 2 * time.Second
	if !strings.EqualFold(c.argument, request.ID) && c.sent.Add(clockSkew).Before(request.Created) {
		return "", fmt.Errorf("request %s is newer than your message; answer it by its id", request.ID)
	}
	if err := request.Answer(ctx, status, fmt.Sprintf("Telegram user %d", c.user)); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s %s in run %s: %s", status, request.ID, request.RunID, request.Subject()), nil
}
