// Package server is the gatepost-hugo program: it reads requests and writes
// responses, for one gatepost on its standard streams or for many on a socket.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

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
		select {
		case <-left:
			return errAbandoned
		case response := <-answered:
			if err := encoder.Encode(response); err != nil {
				return err
			}
		}
	}
}

// Once serves the one client that started this process.
func Once(ctx context.Context, options wire.Options, in io.Reader, out io.Writer) error {
	w := &worker{session: inspect.NewSession(options, false)}
	return w.serve(ctx, in, out)
}
