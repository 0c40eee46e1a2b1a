package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gatepost/gatepost/internal/base/userdir"
)

// patience is how long [Lock] waits for holders that make no progress.
const patience = 2 * time.Second

// ErrHeld is the cause of the error for a lock that stayed taken.
var ErrHeld = errors.New("is held by another process")

// TryLock takes the lock file if it is free, and fails with [ErrHeld] if not.
// The system releases the lock of a process that dies.
func TryLock(name string) (unlock func(), err error) {
	lock := flock.New(name)
	locked, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(name), userdir.DirMode); err == nil {
			locked, err = lock.TryLock()
		}
	}
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("the lock %s %w", name, ErrHeld)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Lock waits for the lock file. Progress names a file or folder that each holder
// modifies. The wait goes on while that changes, so that a long queue gets through,
// and ends soon behind a holder that is stuck. It always ends with ctx.
func Lock(ctx context.Context, name, progress string) (unlock func(), err error) {
	unlock, errBusy := TryLock(name)
	if !errors.Is(errBusy, ErrHeld) {
		return unlock, errBusy
	}
	lock := flock.New(name)
	taken, abandoned := make(chan error), make(chan struct{})
	defer close(abandoned)
	go func() {
		// The system's wait cannot be cancelled. If the caller has given up by the
		// time that the lock is granted, it is released at once.
		err := lock.Lock()
		select {
		case taken <- err:
		case <-abandoned:
			_ = lock.Unlock()
		}
	}()
	for seen := Modified(progress); ; {
		select {
		case err := <-taken:
			return func() { _ = lock.Unlock() }, err
		case <-ctx.Done():
			return nil, errBusy
		case <-time.After(patience):
			before := seen
			if seen = Modified(progress); seen.Equal(before) {
				return nil, errBusy
			}
		}
	}
}

// Await is [Lock] for holders that may take long. It waits until ctx ends.
func Await(ctx context.Context, name string) (unlock func(), err error) {
	for {
		if unlock, err = Lock(ctx, name, name); !errors.Is(err, ErrHeld) || ctx.Err() != nil {
			return unlock, err
		}
	}
}

// Modified returns when the file last changed, or zero if that is unknown.
func Modified(name string) time.Time {
	info, err := os.Stat(name)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
