package notify

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/notify/telegram"
)

// LockBot marks the bot of this environment's token as running. It fails with
// [store.ErrHeld] if that bot already is.
func LockBot(ctx context.Context) (unlock func(), err error) {
	file, err := store.Path("bots", BotName()+".lock")
	if err != nil {
		return nil, err
	}
	return store.Lock(ctx, file, file) // A sender may hold it for a moment.
}

// isForBot reports whether this process lacks the token that the parcel needs, while a running bot has one.
func (p Parcel) isForBot() bool {
	if p.Channel != telegramChannel || strings.TrimSpace(os.Getenv(telegram.TokenVariable)) != "" {
		return false
	}
	dir, err := store.Path("bots")
	if err != nil {
		return false
	}
	locks, _ := os.ReadDir(dir) // No bot may ever have run.
	return slices.ContainsFunc(locks, func(lock os.DirEntry) bool {
		unlock, err := store.TryLock(filepath.Join(dir, lock.Name()))
		if err == nil {
			unlock()
		}
		return errors.Is(err, store.ErrHeld)
	})
}

// BotName tells bots apart without storing any part of a token.
func BotName() string {
	if telegram.BotID() == "" {
		return ""
	}
	return checksum.Short(telegram.BotID(), 12)
}
