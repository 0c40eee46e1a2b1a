package embedded

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/gohugoio/hugo/resources/postpub"
	"github.com/gohugoio/hugo/tpl"
	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"

	"github.com/gatepost/gatepost/internal/hugo/output"
)

// publisher is the file system that Hugo publishes to. It hands each file to
// the index, and keeps only the pages that Hugo will come back to fill in.
type publisher struct {
	afero.Fs
	index *output.Index
}

func newPublisher(index *output.Index) *publisher {
	return &publisher{afero.NewMemMapFs(), index}
}

func (p *publisher) MkdirAll(string, fs.FileMode) error { return nil }

func (p *publisher) Create(name string) (afero.File, error) {
	return &published{File: mem.NewFileHandle(mem.CreateFile(name)), to: p, address: addressOf(name)}, nil
}

func (p *publisher) OpenFile(name string, flag int, _ fs.FileMode) (afero.File, error) {
	if flag&(os.O_WRONLY|os.O_RDWR) != 0 {
		return p.Create(name)
	}
	return p.Open(name)
}

// Open gives an empty file for one that was not kept: it has nothing to fill in.
func (p *publisher) Open(name string) (afero.File, error) {
	if file, err := p.Fs.Open(addressOf(name)); err == nil {
		return file, nil
	}
	return mem.NewReadOnlyFileHandle(mem.CreateFile(name)), nil
}

func addressOf(name string) string { return path.Join("/", filepath.ToSlash(name)) }

// published is a file being published.
type published struct {
	afero.File
	to      *publisher
	address string
	content []byte
	closed  bool
}

func (f *published) Write(data []byte) (int, error) {
	if output.NeedsContent(f.address) {
		f.content = append(f.content, data...)
	}
	return len(data), nil
}

func (f *published) WriteString(text string) (int, error) { return f.Write([]byte(text)) }

func (f *published) Close() error {
	if f.closed {
		return nil
	}
	f.closed = true
	if bytes.Contains(f.content, []byte(tpl.HugoDeferredTemplatePrefix)) {
		return afero.WriteFile(f.to.Fs, f.address, f.content, 0o600)
	}
	_ = f.to.Remove(f.address) // Most files were never kept.
	if bytes.Contains(f.content, []byte(postpub.PostProcessPrefix)) {
		// Hugo vouches for a post-processed resource, so its link needs no check.
		f.content = bytes.ReplaceAll(f.content, []byte(postpub.PostProcessPrefix), []byte("processed:"))
	}
	f.to.index.Add(f.address, f.content)
	return nil
}
