package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gatepost/gatepost/internal/base/store"
)

// Fault is a place where the chain is broken.
type Fault struct {
	File string `json:"file"`
	// Line counts from 1. It is zero for a fault of the whole file.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (f Fault) String() string {
	if f.Line == 0 {
		return f.File + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
}

// Verify checks the whole chain against the head and returns the number of
// lines. What a killed writer leaves past the head is not a fault. It takes
// the lock only to read the head.
func (l Ledger) Verify(ctx context.Context) (lines int, faults []Fault, err error) {
	head, numbers, err := l.headAndSegments(ctx)
	walk := chainWalk{head: head}
	if errors.Is(err, errNoHead) {
		if len(numbers) > 0 {
			walk.fault(l.headFile(), 0, "%v, so lines may have been removed from the end", err)
		}
	} else if err != nil {
		return 0, nil, err
	}
	for _, number := range numbers {
		if err := walk.segment(l.segmentFile(number)); err != nil {
			return 0, nil, err
		}
	}
	if walk.first.Seq > walk.expired+1 {
		walk.fault(l.segmentFile(numbers[0]), 1, "%s removed from the start", span(walk.expired+1, walk.first.Seq-1))
	}
	if walk.highest < head.Seq {
		walk.fault(l.segmentFile(head.Segment), 0, "%s removed from the end", span(walk.highest+1, head.Seq))
	}
	return walk.lines, walk.faults, nil
}

// headAndSegments returns the head and the segments as they were at one moment.
func (l Ledger) headAndSegments(ctx context.Context) (Position, []int, error) {
	unlock, err := l.lock(ctx)
	if err != nil {
		return Position{}, nil, err
	}
	defer unlock()
	numbers, err := l.segments()
	if err != nil {
		return Position{}, nil, err
	}
	file, err := os.Open(l.headFile())
	if errors.Is(err, fs.ErrNotExist) {
		return Position{}, numbers, errNoHead
	} else if err != nil {
		return Position{}, nil, err
	}
	defer file.Close()
	head, err := readHead(file)
	return head, numbers, err
}

// chainWalk follows the chain from line to line.
type chainWalk struct {
	head        Position
	first, last Entry
	// damaged counts the lines since last that did not match their hash.
	damaged          int64
	highest, expired int64
	lines            int
	faults           []Fault
}

func (w *chainWalk) segment(name string) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	number := 0
	for line := range bytes.Lines(content[:bytes.LastIndexByte(content, '\n')+1]) {
		number++
		w.lines++
		entry, err := unseal(name, line)
		switch {
		case errors.Is(err, store.ErrNewer):
			return err
		case err != nil:
			w.fault(name, number, "the line was edited or inserted: it does not match its hash")
			w.damaged++
			w.highest = max(w.highest, w.last.Seq+w.damaged)
		default:
			w.link(name, number, entry)
		}
	}
	return nil
}

func (w *chainWalk) link(name string, number int, entry Entry) {
	switch next := w.last.Seq + 1; {
	case w.last.Seq == 0:
		w.first = entry
		w.first.Seq -= w.damaged
	case entry.Seq < next:
		w.fault(name, number, "entry %d follows entry %d: lines were reordered or repeated", entry.Seq, w.last.Seq)
	case entry.Seq > next+w.damaged:
		w.fault(name, number, "%s removed or moved from before this line", span(next+w.damaged, entry.Seq-1))
	case entry.Seq == next && entry.Prev != w.last.Hash:
		w.fault(name, number, "the line before this one was replaced")
	}
	if entry.Seq == w.head.Seq && entry.Hash != w.head.Hash {
		w.fault(name, number, "the line was replaced: the head file names another")
	}
	if entry.Event == Expired {
		w.expired = max(w.expired, entry.Through)
	}
	w.last, w.damaged, w.highest = entry, 0, max(w.highest, entry.Seq)
}

func (w *chainWalk) fault(file string, line int, format string, args ...any) {
	w.faults = append(w.faults, Fault{file, line, fmt.Sprintf(format, args...)})
}

func span(from, to int64) string {
	if from == to {
		return fmt.Sprintf("entry %d was", from)
	}
	return fmt.Sprintf("entries %d to %d were", from, to)
}
