package server

import (
	"context"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/gatepost/gatepost/internal/base/collector"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/hugo/inspect"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

const (
	// idleLimit is how long a warm process waits for a client.
	idleLimit = 20 * time.Minute
	// restDelay is how long it waits before it gives its garbage back to the system.
	restDelay = 10 * time.Second
	// watchInterval is how often it looks whether it is still wanted.
	watchInterval = time.Second
	// maxProcesses is how many warm processes a user has at most.
	maxProcesses = 4
)

// Warm serves every gatepost of this user that asks about the site, on a socket
// in a folder that only the user can enter. It returns when it has been idle
// for long, when the project or the socket is gone, and at once if another
// process already serves the socket. With prepare it reads the site first.
func Warm(ctx context.Context, options wire.Options, socket string, prepare bool) error {
	if err := os.MkdirAll(filepath.Dir(socket), userdir.DirMode); err != nil {
		return err
	}
	lock := flock.New(socket + wire.LockSuffix)
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	_ = os.Remove(socket) // A killed process leaves it behind.
	listener, err := wire.Listen(socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	own, err := os.Lstat(socket)
	if err != nil {
		return err
	}
	hasSocket := func() bool {
		now, err := os.Lstat(socket)
		return err == nil && os.SameFile(own, now)
	}
	defer func() {
		if hasSocket() {
			wire.Dismiss(socket)
		}
	}()

	collector.Allow(garbageAllowance)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	h := &host{worker: worker{session: inspect.NewSession(options, true)}, socket: socket, stop: stop}
	h.touch()
	dismissLeastUsed(filepath.Dir(socket))
	if prepare {
		h.mu.Lock()
		go func() {
			defer h.mu.Unlock()
			h.session.Prepare(time.Now())
		}()
	}
	go h.accept(ctx, listener)
	h.watch(ctx, func() bool {
		_, err := os.Lstat(options.Root)
		return err == nil && hasSocket()
	})
	return nil
}

// dismissLeastUsed ends the processes, and clears away the files of killed
// ones, that are not among the most recently used.
func dismissLeastUsed(dir string) {
	entries, _ := os.ReadDir(dir) // This process has just made its socket there.
	var locks []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), wire.LockSuffix) {
			locks = append(locks, info)
		}
	}
	slices.SortFunc(locks, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, lock := range locks[min(len(locks), maxProcesses):] {
		wire.Dismiss(filepath.Join(dir, strings.TrimSuffix(lock.Name(), wire.LockSuffix)))
	}
}

// host is a worker with many clients.
type host struct {
	worker
	socket   string
	stop     func()
	clients  atomic.Int64
	lastUsed atomic.Int64
}

// touch records a use, for this process and for others to see.
func (h *host) touch() {
	now := time.Now()
	h.lastUsed.Store(now.Unix())
	_ = os.Chtimes(h.socket+wire.LockSuffix, now, now) // It is gone if this process was dismissed.
}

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
func (h *host) watch(ctx context.Context, isWanted func() bool) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for restedAfter := int64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		lastUsed := h.lastUsed.Load()
		isIdleFor := func(d time.Duration) bool {
			return h.clients.Load() == 0 && time.Since(time.Unix(lastUsed, 0)) > d
		}
		if !isWanted() || isIdleFor(idleLimit) {
			return
		}
		if restedAfter != lastUsed && isIdleFor(restDelay) && h.mu.TryLock() {
			restedAfter = lastUsed
			h.session.Rest()
			h.mu.Unlock()
			debug.FreeOSMemory()
		}
	}
}
