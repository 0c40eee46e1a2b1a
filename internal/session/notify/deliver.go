package notify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/sleep"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/config"
)

// Settings returns the configuration in force for a project. It must leave out
// what the person has not trusted, as it decides where the token goes.
type Settings func(root string) (*config.Config, error)

const (
	// longestPause is the longest that a sender sits out a receiver's limit.
	longestPause = 10 * time.Second
	// lingering is how long [Linger] keeps trying.
	lingering = 2 * time.Minute
)

// Deliver tries each waiting message once, in order, and returns how many were
// sent and those that are kept. One that is left to a running bot gains no Error.
// Senders take turns, so none is sent twice.
func Deliver(ctx context.Context, settings Settings) (sent int, kept []Parcel, err error) {
	if parcels, err := Waiting(); len(parcels) == 0 {
		return 0, nil, err
	}
	dir, err := store.Path("outbox")
	if err != nil {
		return 0, nil, err
	}
	unlock, err := store.Await(ctx, filepath.Join(dir, "lock"))
	if err != nil {
		return 0, nil, err
	}
	defer unlock()

	parcels, err := Waiting()
	round := round{settings: settings, down: map[string]error{}}
	for _, parcel := range parcels {
		if parcel.expired() {
			err = errors.Join(err, os.Remove(parcel.file))
		} else if parcel.isForBot() {
			kept = append(kept, parcel)
		} else if failure := round.send(ctx, parcel); failure == nil {
			sent++
			err = errors.Join(err, os.Remove(parcel.file))
		} else {
			if parcel.Error != failure.Error() {
				parcel.Error = failure.Error()
				err = errors.Join(err, store.Write(parcel.file, parcel))
			}
			kept = append(kept, parcel)
		}
	}
	return sent, kept, err
}

// Linger delivers until the outbox is empty, with growing pauses, for two
// minutes at most.
func Linger(ctx context.Context, settings Settings) error {
	ctx, cancel := context.WithTimeout(ctx, lingering)
	defer cancel()
	for pause := time.Second; ; pause *= 2 {
		_, kept, err := Deliver(ctx, settings)
		if len(kept) == 0 || !sleep.For(ctx, pause) {
			return err
		}
	}
}

func (p Parcel) expired() bool {
	return time.Since(p.Message.Time) > keep || !p.Message.Expires.IsZero() && time.Now().After(p.Message.Expires)
}

// round is one pass over the outbox.
type round struct {
	settings Settings
	// down holds the receivers that took nothing, which are not tried again.
	down map[string]error
}

func (r round) send(ctx context.Context, parcel Parcel) error {
	cfg, err := r.settings(parcel.Message.Project)
	if err != nil {
		return err
	}
	all := channels()
	i := slices.IndexFunc(all, func(c channel) bool { return c.name == parcel.Channel })
	if i < 0 || all[i].address(cfg.Notify) == "" {
		return fmt.Errorf("notify.%s is no longer set, or waits for gatepost trust", parcel.Channel)
	}
	receiver := parcel.Channel + "-" + checksum.Short(all[i].address(cfg.Notify), 16)
	if err := r.down[receiver]; err != nil {
		return err
	}
	err = paced(ctx, receiver, all[i].perMinute(cfg.Notify), func() error {
		return all[i].send(ctx, cfg.Notify, parcel)
	})
	if answer, _ := errors.AsType[refusal](err); answer.status != http.StatusBadRequest {
		r.down[receiver] = err
	}
	return err
}
