package embedded

import (
	"bytes"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/spf13/afero"

	"github.com/gatepost/gatepost/checks/page"
)

// screen keeps from Hugo the pages that its parser would never finish with.
type screen struct {
	*imageSkipper
	buffers sync.Pool
}

var errIntricate = errors.New("the front matter is past a limit")

// isIntricate reports whether a page's front matter nests YAML merge keys so
// deeply that expanding them takes for ever. Hugo bounds other aliases itself.
func isIntricate(name string, source []byte) bool {
	if !bytes.Contains(source, []byte("<<")) {
		return false
	}
	fault := page.New(name, source).Front().Fault
	return fault != nil && fault.Kind == page.PastLimit
}

func (s *screen) Open(name string) (afero.File, error) {
	file, err := s.imageSkipper.Open(name)
	if err != nil || !page.IsContent(name) {
		return file, err
	}
	buffer, ok := s.buffers.Get().(*bytes.Buffer)
	if !ok {
		buffer = &bytes.Buffer{}
	}
	defer s.buffers.Put(buffer)
	buffer.Reset()
	_, _ = buffer.ReadFrom(io.NewSectionReader(file, 0, math.MaxInt64)) // Hugo meets the same error.
	if isIntricate(name, buffer.Bytes()) {
		return nil, errors.Join(errIntricate, file.Close())
	}
	return file, nil
}
