package ledger

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/gatepost/gatepost/internal/base/store"
)

// ErrMoved says that the ledger no longer has a line that ends at a position.
var ErrMoved = errors.New("the ledger was changed before this position")

// Read visits the entries after from, which is zero or what an earlier Read
// returned, and returns the position of the last. It takes no lock, and passes
// over lines that are torn or do not match their hash.
func (l Ledger) Read(from Position, visit func(Entry)) (Position, error) {
	if from != (Position{}) {
		end, err := l.readSegment(from, visit)
		if errors.Is(err, fs.ErrNotExist) {
			return end, ErrMoved
		}
		if err != nil || end.Offset < l.limit {
			return end, err
		}
		from = end
	}
	numbers, err := l.segments()
	if err != nil {
		return from, err
	}
	for _, number := range numbers {
		if number <= from.Segment {
			continue
		}
		end, err := l.readSegment(Position{Segment: number}, visit)
		if err != nil {
			return from, err
		}
		if end.Seq > 0 {
			from = end
		}
	}
	return from, nil
}

func (l Ledger) readSegment(at Position, visit func(Entry)) (Position, error) {
	file, err := os.Open(l.segmentFile(at.Segment))
	if err != nil {
		return at, err
	}
	defer file.Close()
	var anchor []byte
	if at.Offset > 0 {
		anchor = []byte(at.Hash + sealEnd)
	}
	if _, err := file.Seek(max(0, at.Offset-int64(len(anchor))), io.SeekStart); err != nil {
		return at, err
	}
	content := bytes.NewBuffer(make([]byte, 0, 8<<10))
	if _, err := content.ReadFrom(file); err != nil {
		return at, err
	}
	rest, anchored := bytes.CutPrefix(content.Bytes(), anchor)
	if !anchored {
		return at, ErrMoved
	}
	offset := at.Offset
	for line := range bytes.Lines(rest) {
		offset += int64(len(line))
		entry, err := unseal(file.Name(), line)
		if errors.Is(err, store.ErrNewer) {
			return at, err
		}
		if err == nil {
			visit(entry)
			at.Offset, at.Seq, at.Hash = offset, entry.Seq, entry.Hash
		}
	}
	return at, nil
}
