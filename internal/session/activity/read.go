package activity

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/audit"
)

// maxLineBytes is far more than gatepost writes in a line.
const maxLineBytes = 1 << 20

// Read reports on what happened since a time, which may be zero. It reads the
// named audit files and folders of them, or else the person's own ledgers.
func Read(ctx context.Context, names []string, since time.Time) (*Report, error) {
	b := newBuilder(since)
	if len(names) == 0 {
		dir, err := store.Path("runs")
		if err != nil {
			return nil, err
		}
		ledgers, _ := fs.Glob(os.DirFS(dir), "*/ledger-*.jsonl") // The pattern is well formed.
		for _, name := range ledgers {
			// A run may expire meanwhile.
			if err := b.readFile(ctx, filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	for _, name := range names {
		if err := b.readAll(ctx, name); err != nil {
			return nil, err
		}
	}
	return b.report(), nil
}

// readAll reads a file, or the logs in a folder, rotated ones included.
func (b *builder) readAll(ctx context.Context, name string) error {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return b.readFile(ctx, name)
	}
	return fs.WalkDir(os.DirFS(name), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() ||
			!strings.Contains(entry.Name(), ".json") && !strings.Contains(entry.Name(), ".log") {
			return err
		}
		return b.readFile(ctx, filepath.Join(name, path))
	})
}

func (b *builder) readFile(ctx context.Context, name string) error {
	return audit.ReadLines(ctx, name, maxLineBytes, func(encoded []byte, _ int) {
		var line audit.Line
		switch {
		case len(encoded) == 0:
		case json.Unmarshal(encoded, &line) != nil || line.Event == "" || line.Time.IsZero():
			b.unreadable++
		case b.isNew(encoded):
			b.add(line)
		}
	})
}
