// Package ledger keeps one run's hash-chained JSON lines. Any number of
// processes may append and read at once, and any may be killed at any moment.
// Appending costs the same however long the ledger is.
//
// A ledger is a folder of numbered segments and a head file that names the
// last line, so that a removed last line shows too.
package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

const (
	segmentBytes  = 4 << 20
	segmentFormat = "ledger-%06d.jsonl"
)

// Ledger is the ledger in one folder.
type Ledger struct {
	dir string
	// limit is the size at which a segment is full.
	limit int64
}

// At returns the ledger in dir. It creates nothing.
func At(dir string) Ledger { return Ledger{dir: dir, limit: segmentBytes} }

// Position is the end of a line. The zero value is the start of a ledger.
type Position struct {
	Segment int    `json:"segment"`
	Offset  int64  `json:"offset"`
	Seq     int64  `json:"seq"`
	Hash    string `json:"hash"`
}

// Modified returns the time of the last append, or zero if there was none.
func (l Ledger) Modified() time.Time { return store.Modified(l.headFile()) }

// Append chains the entries to the ledger with one write. Before that it calls
// prepare, under the lock, on each entry with its Seq and Time set.
func (l Ledger) Append(ctx context.Context, entries []Entry, prepare func(*Entry) error) error {
	unlock, err := l.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	head, err := os.OpenFile(l.headFile(), os.O_RDWR|os.O_CREATE, userdir.FileMode)
	if err != nil {
		return err
	}
	defer head.Close()
	segment, end, err := l.openEnd(head)
	if err != nil {
		return err
	}
	defer segment.Close()

	var lines bytes.Buffer
	now := time.Now().UTC().Truncate(time.Millisecond)
	for _, entry := range entries {
		end.Seq++
		entry.Version, entry.Seq, entry.Time, entry.Prev = store.Version, end.Seq, now, end.Hash
		if err := prepare(&entry); err != nil {
			return err
		}
		if end.Hash, err = seal(&lines, entry); err != nil {
			return err
		}
	}
	if _, err := segment.WriteAt(lines.Bytes(), end.Offset); err != nil {
		return err
	}
	end.Offset += int64(lines.Len())
	return writeHead(head, end)
}

// openEnd opens the segment that takes the next line, and finds the last one.
func (l Ledger) openEnd(head *os.File) (*os.File, Position, error) {
	end, err := readHead(head)
	if errors.Is(err, errNoHead) {
		if end, err = l.Read(Position{}, func(Entry) {}); err == nil {
			end.Segment = max(end.Segment, 1)
			err = writeHead(head, end)
		}
	}
	if err != nil {
		return nil, end, err
	}
	for {
		segment, err := os.OpenFile(l.segmentFile(end.Segment), os.O_RDWR|os.O_CREATE, userdir.FileMode)
		if err != nil {
			return nil, end, err
		}
		info, err := segment.Stat()
		if err == nil && info.Size() != end.Offset {
			end, err = mend(segment, end)
		}
		if err == nil && end.Offset < l.limit {
			return segment, end, nil
		}
		if err := errors.Join(err, segment.Close()); err != nil {
			return nil, end, err
		}
		end.Segment, end.Offset = end.Segment+1, 0
	}
}

// mend handles a segment that does not end where the head says. It adopts the
// lines of a writer that died before moving the head, and cuts off a torn one.
// The chain never moves back, so a line that someone removed stays missed.
func mend(segment *os.File, end Position) (Position, error) {
	content, err := os.ReadFile(segment.Name())
	if err != nil {
		return end, err
	}
	content = content[:bytes.LastIndexByte(content, '\n')+1]
	for line := range bytes.Lines(content) {
		entry, err := unseal(segment.Name(), line)
		if errors.Is(err, store.ErrNewer) {
			return end, err
		}
		if err == nil && entry.Seq == end.Seq+1 && entry.Prev == end.Hash {
			end.Seq, end.Hash = entry.Seq, entry.Hash
		}
	}
	end.Offset = int64(len(content))
	return end, segment.Truncate(end.Offset)
}

// Expire removes the full segments last written before the cutoff. It first
// calls announce with the Seq of their last line, which must append an
// [Expired] entry for the ledger to verify afterwards.
func (l Ledger) Expire(cutoff time.Time, announce func(through int64) error) error {
	numbers, err := l.segments()
	if err != nil {
		return err
	}
	old := 0
	for old < len(numbers)-1 && store.Modified(l.segmentFile(numbers[old])).Before(cutoff) {
		old++
	}
	if old == 0 {
		return nil
	}
	last, err := l.readSegment(Position{Segment: numbers[old-1]}, func(Entry) {})
	if err != nil {
		return err
	}
	if err := announce(last.Seq); err != nil {
		return err
	}
	for _, number := range numbers[:old] {
		if err := os.Remove(l.segmentFile(number)); err != nil {
			return err
		}
	}
	return nil
}

func (l Ledger) lock(ctx context.Context) (func(), error) {
	return store.Lock(ctx, filepath.Join(l.dir, "ledger.lock"), l.headFile())
}

func (l Ledger) headFile() string { return filepath.Join(l.dir, "head") }

func (l Ledger) segmentFile(number int) string {
	return filepath.Join(l.dir, fmt.Sprintf(segmentFormat, number))
}

// segments returns the numbers of the segments in order.
func (l Ledger) segments() ([]int, error) {
	files, err := os.ReadDir(l.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var numbers []int
	for _, file := range files {
		var number int
		_, err := fmt.Sscanf(file.Name(), segmentFormat, &number)
		if err == nil && file.Name() == fmt.Sprintf(segmentFormat, number) {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}
