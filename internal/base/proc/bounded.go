package proc

import (
	"bytes"
	"cmp"
	"slices"
)

// bounded is a writer that keeps the start and the end of a stream, where
// programs put their first error and their summary.
type bounded struct {
	half       int
	head, tail []byte
	written    int64
}

func newBounded(limit int) *bounded {
	return &bounded{half: (cmp.Or(limit, DefaultMaxOutput) + 1) / 2}
}

func (b *bounded) Write(p []byte) (int, error) {
	b.written += int64(len(p))
	fits := min(len(p), b.half-len(b.head))
	b.head = append(b.head, p[:fits]...)
	b.tail = append(b.tail, p[fits:]...)
	if len(b.tail) > 2*b.half {
		b.tail = append(b.tail[:0], b.tail[len(b.tail)-b.half:]...)
	}
	return len(p), nil
}

func (b *bounded) truncated() bool { return b.written > 2*int64(b.half) }

// bytes returns what was kept. It cuts only between lines, since half of a
// credential could no longer be recognised and redacted.
func (b *bounded) bytes() []byte {
	if !b.truncated() {
		return append(b.head, b.tail...)
	}
	head := b.head[:bytes.LastIndexByte(b.head, '\n')+1]
	_, tail, _ := bytes.Cut(b.tail[len(b.tail)-b.half:], []byte("\n"))
	return slices.Concat(head, []byte("[output left out]\n"), tail)
}
