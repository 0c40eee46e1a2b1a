package text

import (
	"bufio"
	"errors"
)

// ReadLine returns the next line with its line break. It drops what follows once
// a line is past the limit, so the caller can tell by its length.
func ReadLine(lines *bufio.Reader, limit int) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}
