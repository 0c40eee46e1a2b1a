package approval

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// Close ends the request for the action with the key, because the call ran
// after the client's own prompt. With no such request it costs one failed open.
func Close(ctx context.Context, run *runs.Run, key string) error {
	return closeRequest(ctx, run, key, "the client's prompt")
}

func closeRequest(ctx context.Context, run *runs.Run, key, by string) error {
	if _, err := store.Read[Request](requestFile(run, key)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := lock(ctx, run)
	if err != nil {
		return err
	}
	defer unlock()
	request, err := store.Read[Request](requestFile(run, key))
	if errors.Is(err, fs.ErrNotExist) || request.Status == Rejected {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(os.Remove(requestFile(run, key)), run.Append(ctx, request.step("closed", by)))
}

// Lapse takes requests out of the list of open ones once the client's own prompt
// for them is over. They can still be approved by their id.
func Lapse(ctx context.Context, run *runs.Run) error {
	requests, err := requestsOf(run)
	requests = slices.DeleteFunc(requests, func(r Request) bool {
		return r.Status != Pending || !r.Prompted || r.Lapsed
	})
	if err != nil || len(requests) == 0 {
		return err
	}
	unlock, err := lock(ctx, run)
	if err != nil {
		return err
	}
	defer unlock()
	for _, request := range requests {
		stored, unread := store.Read[Request](requestFile(run, request.Key))
		if unread == nil && stored.Status == Pending {
			stored.Lapsed = true
			err = errors.Join(err, store.Write(requestFile(run, stored.Key), stored),
				run.Append(ctx, stored.step("lapsed", "")))
		}
	}
	return err
}
