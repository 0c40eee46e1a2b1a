package ledger

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gatepost/gatepost/internal/base/store"
)

// The head is one short line of fixed length that is overwritten in place. A
// kill cannot tear such a write, and it is far cheaper than replacing a file.
const (
	headFormat = "v%d segment %d offset %d seq %d hash %q"
	headLength = 128
)

var errNoHead = errors.New("the head file is missing or damaged")

func readHead(file *os.File) (Position, error) {
	line := make([]byte, headLength)
	if _, err := file.ReadAt(line, 0); err != nil && !errors.Is(err, io.EOF) {
		return Position{}, err
	}
	var version int
	var end Position
	_, err := fmt.Sscanf(string(line), headFormat, &version, &end.Segment, &end.Offset, &end.Seq, &end.Hash)
	if err := store.CheckVersion(file.Name(), version); err != nil {
		return Position{}, err
	}
	if err != nil {
		return Position{}, errNoHead
	}
	return end, nil
}

func writeHead(file *os.File, end Position) error {
	line := fmt.Sprintf(headFormat, store.Version, end.Segment, end.Offset, end.Seq, end.Hash)
	_, err := file.WriteAt(fmt.Appendf(nil, "%-*s\n", headLength-1, line), 0)
	return err
}
