// Package bot serves Telegram's /status, /approve and /reject, and the buttons
// under a request. It obeys only the users that the trusted settings of the
// run's own project name as approval owners, and tells others nothing.
package bot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/gatepost/gatepost/internal/base/sleep"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/notify/telegram"
)

// Bot is the bot of the project at Root. It also serves other projects' runs.
type Bot struct {
	Root     string
	Settings notify.Settings
	// Log receives a line for each command and each passing failure.
	Log io.Writer

	client  *telegram.Client
	logging sync.Mutex
}

// Serve polls until ctx ends, and meanwhile delivers the outbox. It outlasts
// network failures, and stops at a bad token or a second poller.
func (b *Bot) Serve(ctx context.Context) error {
	if err := b.connect(); err != nil {
		return err
	}
	unlock, err := notify.LockBot(ctx)
	if errors.Is(err, store.ErrHeld) {
		return errors.New("another gatepost bot is already polling with this token; " +
			"Telegram allows one poller, which serves every project")
	} else if err != nil {
		return err
	}
	defer unlock()

	ctx, stop := context.WithCancel(ctx)
	var delivering sync.WaitGroup
	defer delivering.Wait()
	defer stop()
	delivering.Go(func() { b.deliver(ctx) })
	b.logf("polling for /status, /approve and /reject")
	return b.poll(ctx)
}

func (b *Bot) connect() error {
	cfg, err := b.Settings(b.Root)
	if err != nil {
		return err
	}
	if len(cfg.ApprovalOwner.Telegram) == 0 {
		return errors.New("approval_owner.telegram names nobody, so the bot would obey nobody; " +
			"add your Telegram user id and run gatepost trust")
	}
	var api string
	if cfg.Notify.Telegram != nil {
		api = cfg.Notify.Telegram.APIURL
	}
	b.client, err = telegram.New(api)
	return err
}

func (b *Bot) poll(ctx context.Context) error {
	var offset int64
	lastUpdate, pause := time.Now(), time.Second
	for ctx.Err() == nil {
		started := time.Now()
		updates, err := b.client.Updates(ctx, offset)
		if err != nil && ctx.Err() == nil {
			if fatal := explain(err); fatal != nil {
				return fatal
			}
			wait := max(pause, retryAfter(err))
			b.logf("%v; trying again in %v", err, wait)
			sleep.For(ctx, wait)
			pause = min(2*pause, time.Minute)
			continue
		}
		pause = time.Second
		for _, update := range updates {
			b.handle(ctx, update)
			offset, lastUpdate = update.ID+1, time.Now()
		}
		if len(updates) == 0 {
			// After a quiet week Telegram numbers updates afresh, perhaps below the offset.
			if time.Since(lastUpdate) > 24*time.Hour {
				offset = 0
			}
			sleep.For(ctx, 250*time.Millisecond-time.Since(started)) // A proxy may not hold the poll.
		}
	}
	return nil
}

// explain returns an error if polling again would not help.
func explain(err error) error {
	refusal, ok := errors.AsType[*telegram.Error](err)
	switch {
	case ok && refusal.Code == http.StatusConflict:
		return fmt.Errorf("another program is polling this bot, or it has a webhook; "+
			"stop that, or give gatepost a bot of its own (%w)", err)
	case ok && (refusal.Code == http.StatusUnauthorized || refusal.Code == http.StatusNotFound):
		return fmt.Errorf("check %s and api_url (%w)", telegram.TokenVariable, err)
	}
	return nil
}

func retryAfter(err error) time.Duration {
	if refusal, ok := errors.AsType[*telegram.Error](err); ok {
		return refusal.RetryAfter
	}
	return 0
}

// deliver sends what hooks have queued, so that agents need not hold the token.
func (b *Bot) deliver(ctx context.Context) {
	for pause := time.Duration(0); sleep.For(ctx, pause); {
		_, kept, err := notify.Deliver(ctx, b.Settings)
		if len(kept) == 0 && err == nil || ctx.Err() != nil {
			pause = time.Second
			continue
		}
		if pause <= time.Second {
			if err == nil {
				err = errors.New(kept[0].String())
			}
			b.logf("%v", err)
		}
		pause = min(2*max(pause, time.Second), 30*time.Second)
	}
}

func (b *Bot) logf(format string, args ...any) {
	b.logging.Lock()
	defer b.logging.Unlock()
	fmt.Fprintln(b.Log, time.Now().Format(time.DateTime), text.Line(fmt.Sprintf(format, args...)))
}
