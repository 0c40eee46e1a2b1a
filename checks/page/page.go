// Package page reads a content file the way Hugo does: front matter, shortcode
// calls and Markdown, each with its position in the file.
//
// Every part is parsed on first use, and a [Page] is safe for concurrent use.
// Offsets count bytes from the top of the file, a byte order mark included.
// The package does not link Hugo and works on any Markdown file.
package page

import (
	"bytes"
	"path"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/checks"
)

const byteOrderMark = "\uFEFF"

// Page is one content file. Callers must not modify what its methods return.
type Page struct {
	// Name is relative to the project, with forward slashes.
	Name   string
	Source []byte

	index      func() *index
	front      func() *FrontMatter
	shortcodes func() []Shortcode
	links      func() []Link

	mu sync.Mutex
	// keeps says that the next tree may be kept for another check.
	keeps bool
	kept  *Document
}

// Span is the bytes of a file from Start up to End.
type Span struct{ Start, End int }

type pageKey string

// Load returns the page that all checks of a run share. It fails only if the
// file cannot be read.
func Load(tree *checks.Tree, name string) (*Page, error) {
	return checks.Shared(tree, pageKey(name), func() (*Page, error) {
		source, err := tree.ReadFile(name)
		if err != nil {
			return nil, err
		}
		loaded := New(name, source)
		loaded.keeps = true
		return loaded, nil
	})
}

// New returns the page with the given content.
func New(name string, source []byte) *Page {
	p := &Page{Name: name, Source: source}
	p.index = sync.OnceValue(func() *index { return newIndex(source) })
	p.front = sync.OnceValue(p.readFront)
	p.shortcodes = sync.OnceValue(p.readShortcodes)
	p.links = sync.OnceValue(p.readLinks)
	return p
}

// IsMarkdown reports whether the file's extension is one of Markdown's.
func IsMarkdown(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdown", ".mkd", ".mdx":
		return true
	}
	return false
}

// IsContent reports whether the file's extension is one that Hugo reads as a
// page, with front matter.
func IsContent(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".html", ".htm", ".adoc", ".asciidoc", ".ad", ".pandoc", ".pdc", ".rst", ".org":
		return true
	}
	return IsMarkdown(name)
}

// Text returns the source within a span.
func (p *Page) Text(span Span) string { return string(p.Source[span.Start:span.End]) }

// textStart returns the offset after the byte order mark, if there is one.
func textStart(source []byte) int {
	return len(source) - len(bytes.TrimPrefix(source, []byte(byteOrderMark)))
}

// FaultKey starts the key of a finding that several checks may make. Where
// frontmatter.valid has an error in the file, the runner drops the others'.
const FaultKey = "front-matter:"

// Garbled returns a finding if the file was saved in a form that neither Hugo
// nor this package reads, as Windows PowerShell does by default.
func (p *Page) Garbled() (checks.Finding, bool) {
	finding := checks.Finding{
		File: p.Name, Line: 1, Key: FaultKey + "garbled", Help: "save it as UTF-8, with LF or CRLF line endings",
		Unread: true,
	}
	switch {
	case bytes.HasPrefix(p.Source, []byte{0xFF, 0xFE}), bytes.HasPrefix(p.Source, []byte{0xFE, 0xFF}):
		finding.Message = "the file is saved as UTF-16, so neither its front matter nor its text can be read"
	case p.LineCount() == 1 && bytes.Count(p.Source, []byte("\r")) > 1:
		finding.Message = "the file's lines end in CR alone, so all its text is read as one line"
	}
	return finding, finding.Message != ""
}
