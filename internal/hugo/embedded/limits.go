package embedded

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/afero"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

// pageLimiter keeps from Hugo the pages that its parser would never finish with.
type pageLimiter struct {
	*imageSkipper
	buffers sync.Pool
	// fronts, if set, gets the front matter of each page that Hugo opens.
	fronts *sync.Map
}

// largeBodyBytes is the size from which a page's Markdown is parsed first. Less
// cannot keep the parser busy for long, however it is nested.
const largeBodyBytes = 32 << 10

// pastLimit returns why a page would keep Hugo busy for ever, or nil.
func pastLimit(name string, source []byte) *page.Fault {
	content := page.New(name, source)
	if len(source) > checks.MaxFileBytes {
		message := fmt.Sprintf("the file is larger than the limit of %d MiB", checks.MaxFileBytes>>20)
		return &page.Fault{Pos: content.Pos(0), Message: message}
	}
	// Hugo bounds the expansion of YAML aliases, but not that of merge keys.
	if bytes.Contains(source, []byte("<<")) {
		if fault := content.Front().Fault; fault != nil && fault.Kind == page.PastLimit {
			return fault
		}
	}
	if len(source) > largeBodyBytes && page.IsMarkdown(name) {
		if _, err := content.Markdown(); err != nil {
			return &page.Fault{Pos: content.Pos(content.BodyStart()), Message: err.Error()}
		}
	}
	return nil
}

func (s *pageLimiter) Open(name string) (afero.File, error) {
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
	_, _ = buffer.ReadFrom(io.NewSectionReader(file, 0, checks.MaxFileBytes+1)) // Hugo meets the same error.
	if fault := pastLimit(name, buffer.Bytes()); fault != nil {
		return nil, errors.Join(errors.New(fault.Message), file.Close())
	}
	if s.fronts != nil {
		s.fronts.Store(name, frontSum(buffer.Bytes()))
	}
	return file, nil
}

func frontSum(source []byte) [sha256.Size]byte {
	return sha256.Sum256(source[:page.New("", source).BodyStart()])
}
