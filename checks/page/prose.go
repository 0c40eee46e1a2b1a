package page

import (
	"bytes"
	"iter"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/gatepost/gatepost/internal/base/lazy"
)

// Run is plain text on one line, with no markup within it.
type Run struct {
	Span
	// Parent is the block, emphasis or link that holds the text.
	Parent ast.Node
	// Linked marks text within a link, an image or an HTML anchor.
	Linked bool
}

// Runs yields the plain text of the document, leaving out code and HTML.
func (d *Document) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) { d.runs(d.Root, false, yield) }
}

func (d *Document) runs(parent ast.Node, linked bool, yield func(Run) bool) bool {
	inAnchor := false
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		more := true
		switch first := node.(type) {
		case *ast.Text:
			last := lastAdjacent(first)
			node = last
			more = yield(Run{Span{first.Segment.Start, max(first.Segment.Start, last.Segment.Stop)}, parent, linked ||
				inAnchor})
		case *ast.RawHTML:
			span := HTMLSpan(first)
			tag := strings.ToLower(string(d.Masked[span.Start:min(span.End, span.Start+len("</a>"))]))
			inAnchor = strings.HasPrefix(tag, "<a ") || inAnchor && tag != "</a>"
		case *ast.CodeSpan:
		case *ast.Link, *ast.Image:
			more = d.runs(node, true, yield)
		default:
			more = d.runs(node, linked || inAnchor, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

// lastAdjacent joins what goldmark split at characters that might have been markup.
func lastAdjacent(text *ast.Text) *ast.Text {
	for {
		next, ok := text.NextSibling().(*ast.Text)
		if !ok || next.Segment.Start != text.Segment.Stop {
			return text
		}
		text = next
	}
}

var bareURLPattern = lazy.Regexp(`(?:(?i:https?)://|www\.)[\pL\pN][^\s<]*`)

// BareURLs returns the web addresses in plain text, which Hugo and GitHub turn
// into links.
func (d *Document) BareURLs() []Span {
	var spans []Span
	for run := range d.Runs() {
		text := d.Masked[run.Start:run.End]
		if run.Linked || !bytes.Contains(text, []byte("://")) && !bytes.Contains(text, []byte("www.")) {
			continue
		}
		for _, match := range bareURLPattern.Get().FindAllIndex(text, -1) {
			if match[0] == 0 || !util.IsAlphaNumeric(text[match[0]-1]) && text[match[0]-1] != '[' {
				start := run.Start + match[0]
				spans = append(spans, Span{start, start + len(trimURL(text[match[0]:match[1]]))})
			}
		}
	}
	return spans
}

// trimURL removes the punctuation of the sentence around a URL.
func trimURL(url []byte) []byte {
	unopened := bytes.Count(url, []byte(")")) - bytes.Count(url, []byte("("))
	for {
		url = bytes.TrimRight(url, `?!.,:;*_~"']`)
		if unopened <= 0 || url[len(url)-1] != ')' {
			return url
		}
		url, unopened = url[:len(url)-1], unopened-1
	}
}
