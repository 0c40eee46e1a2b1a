package audit

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"
)

// ReadLines visits each line of a log, which rotation may have compressed. The line
// has no byte order mark and no space around it, and may be empty; size counts all
// that too. A line past the limit is cut short, as by [text.ReadLine].
func ReadLines(ctx context.Context, name string, limit int, visit func(line []byte, size int)) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		if content, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
	}
	lines := bufio.NewReaderSize(content, 64<<10)
	for ctx.Err() == nil {
		line, err := text.ReadLine(lines, limit)
		visit(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), len(line))
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
	}
	return context.Cause(ctx)
}
