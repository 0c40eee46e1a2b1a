package server

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/hugo/inspect"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

const (
	// idleLimit is how long a warm process waits for a client.
	idleLimit = 20 * time.Minute
	// watchInterval is how often it looks whether it is still wanted.
	watchInterval = time.Second
)

// Warm serves every gatepost of this user that asks about the project. It
// listens in a new folder that only the user can enter, and writes the
// socket's path to addressFile. It returns when it has been idle for long,
// when the project, the socket or addressFile is gone, and at once if another
// process already serves addressFile. With prepare it reads the site first.
func Warm(ctx context.Context, options wire.Options, addressFile string, prepare bool) error {
	if err := os.MkdirAll(filepath.Dir(addressFile), userdir.DirMode); err != nil {
		return err
	}
	lock := flock.New(addressFile + ".lock")
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()

	dir, err := os.MkdirTemp("", "gatepost")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	socket := filepath.Join(dir, "hugo")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	defer listener.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	h := &host{worker: worker{session: inspect.NewSession(options, true)}, stop: stop}
	h.touch()
	if prepare {
		h.mu.Lock()
		go func() {
			defer h.mu.Unlock()
			h.session.Prepare(time.Now())
		}()
	}
	if err := userdir.WriteFile(addressFile, []byte(socket)); err != nil {
		return err
	}
	defer os.Remove(addressFile)
	go h.accept(ctx, listener)
	h.watch(ctx, options.Root, socket, addressFile)
	return nil
}

// host is a worker with many clients.
type host struct {
	worker
	stop     func()
	clients  atomic.Int64
	lastUsed atomic.Int64
}

func (h *host) touch() { h.lastUsed.Store(time.Now().Unix()) }

func (h *host) accept(ctx context.Context, listener net.Listener) {
	defer h.stop()
	for {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		h.clients.Add(1)
		go func() {
			defer h.clients.Add(-1)
			defer h.touch()
			defer connection.Close()
			if h.serve(ctx, connection, connection) != nil {
				h.stop()
			}
		}()
	}
}

// watch returns when the process is no longer wanted.
func (h *host) watch(ctx context.Context, paths ...string) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if h.clients.Load() == 0 && time.Since(time.Unix(h.lastUsed.Load(), 0)) > idleLimit {
			return
		}
		for _, name := range paths {
			if _, err := os.Lstat(name); err != nil {
				return
			}
		}
	}
}
