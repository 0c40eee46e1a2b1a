// Package server is the gatepost-hugo program: it reads requests and writes
// responses, for one gatepost on its standard streams or for many on a socket.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"github.com/gatepost/gatepost/internal/base/collector"
	"github.com/gatepost/gatepost/internal/hugo/inspect"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// errAbandoned says that a client left while its request was being answered.
var errAbandoned = errors.New("the client went away")

// worker lets clients take turns at a session.
type worker struct {
	mu      sync.Mutex
	session *inspect.Session
}

// serve answers one client's requests until it leaves. Hugo cannot be
// interrupted, so after errAbandoned the process has to exit.
func (w *worker) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	requests, left := make(chan wire.Request), make(chan struct{})
	go func() {
		defer close(left)
		for decoder := json.NewDecoder(in); ; {
			var request wire.Request
			if decoder.Decode(&request) != nil {
				return
			}
			request.MapNames(wire.Unescape)
			requests <- request
		}
	}()
	for encoder := json.NewEncoder(out); ; {
		answered := make(chan wire.Response, 1)
		select {
		case <-left:
			return nil
		case request := <-requests:
			go func() {
				w.mu.Lock()
				defer w.mu.Unlock()
				answered <- w.session.Answer(ctx, request)
			}()
		}
		response, err := await(answered, left, out)
		if err == nil {
			response.MapNames(wire.Escape)
			err = encoder.Encode(response)
		}
		if err != nil {
			return err
		}
	}
}

// await waits for a response, and meanwhile shows the client that this process runs.
func await(answered <-chan wire.Response, left <-chan struct{}, out io.Writer) (wire.Response, error) {
	for beat := time.Tick(wire.BeatInterval); ; {
		select {
		case <-left:
			return wire.Response{}, errAbandoned
		case response := <-answered:
			return response, nil
		case <-beat:
			if _, err := io.WriteString(out, "\n"); err != nil {
				return wire.Response{}, err
			}
		}
	}
}

// garbageAllowance is how much garbage a process may gather beyond what Go
// allows by itself. Hugo makes a lot, and collecting a small heap often costs a tenth of the time.
const garbageAllowance = 40 << 20

// Once serves the one client that started this process.
func Once(ctx context.Context, options wire.Options, in io.Reader, out io.Writer) error {
	collector.Allow(garbageAllowance)
	debug.SetGCPercent(130) // More would take over 1.5 times the memory of hugo itself.
	w := &worker{session: inspect.NewSession(options, false)}
	return w.serve(ctx, in, out)
}
