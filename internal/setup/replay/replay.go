// Package replay decides past tool calls under the present policy. It reads the
// transcripts of Claude Code and Codex, ledgers and audit files, one line at a
// time, and runs and records nothing.
package replay

import (
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"runtime"
	"sync"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/session/audit"
)

// maxLineBytes is the length from which a line counts as unreadable.
const maxLineBytes = 32 << 20

// Request says what to replay.
type Request struct {
	// Dir lies in the project whose policy applies where a call's own project is gone.
	Dir     string
	Catalog []*checks.Check
	// Files names files and folders. With none, the clients' usual folders are searched.
	Files []string
	// Since leaves out earlier calls.
	Since time.Time
	// Progress, if set, is told how many of the bytes have been read.
	Progress func(done, total int64)
}

// Run decides the calls on every processor.
func Run(ctx context.Context, req Request) (*Result, error) {
	sources, err := findSources(req.Files, req.Since)
	if err != nil {
		return nil, err
	}
	judge, err := newJudge(req.Dir, req.Catalog)
	if err != nil {
		return nil, err
	}
	counts, calls := newTally(), make(chan call, 16)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for c := range calls {
				counts.add(judge.decide(ctx, c))
			}
		})
	}
	r := reader{Request: req, calls: calls, seed: maphash.MakeSeed(), seen: map[uint64]bool{},
		sessions: map[string]bool{}}
	for _, source := range sources {
		r.total += source.size
	}
	for _, source := range sources {
		if err = r.read(ctx, source.name); err != nil {
			break
		}
	}
	close(calls)
	workers.Wait()
	result := counts.result()
	result.Files, result.UnreadableLines = len(sources), r.unreadable
	return result, err
}

// reader passes on each call once.
type reader struct {
	Request
	calls chan<- call

	done, total int64
	unreadable  int
	// seen holds the hashes of calls' ids, since a resumed session repeats its past.
	seed maphash.Seed
	seen map[uint64]bool
	// sessions holds those that a transcript told of, whose ledgers add nothing.
	sessions map[string]bool
}

func (r *reader) read(ctx context.Context, name string) error {
	var t transcript
	err := audit.ReadLines(ctx, name, maxLineBytes, func(line []byte, size int) {
		r.done += int64(size)
		if r.Progress != nil {
			r.Progress(r.done, r.total)
		}
		if len(line) == 0 {
			return
		}
		calls, err := t.read(line)
		if err != nil {
			r.unreadable++
		}
		r.pass(calls)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil // It was rotated or has expired since it was found.
	}
	return err
}

func (r *reader) pass(calls []call) {
	for _, c := range calls {
		if c.recorded && r.sessions[c.session] || !c.time.IsZero() && c.time.Before(r.Since) {
			continue
		}
		if !c.recorded && c.session != "" {
			r.sessions[c.session] = true
		}
		if c.id != "" {
			// Some tools that write transcripts number the calls, so the id alone is not enough.
			key := maphash.String(r.seed, c.id+c.time.String()+c.events[0].Subject())
			if r.seen[key] {
				continue
			}
			r.seen[key] = true
		}
		r.calls <- c
	}
}
