package page

import (
	"bytes"
	"iter"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"

	"github.com/gatepost/gatepost/internal/base/lazy"
)

// Tag is an opening HTML tag. Names are in lower case.
type Tag struct {
	Name       string
	Span       Span
	Attributes []Attribute
}

// Attribute is an attribute of a [Tag]. Value is without its quotes.
type Attribute struct {
	Name  string
	Value Span
}

// The tokenizer gives no offsets within a tag.
var attributePattern = lazy.Regexp(`([^\s"'<>/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?`)

// Tags yields the opening tags within a span of text, leaving out comments and
// the content of scripts.
func Tags(text []byte, within Span) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		tokens := html.NewTokenizer(bytes.NewReader(text[within.Start:within.End]))
		for at := within.Start; ; {
			kind := tokens.Next()
			if kind == html.ErrorToken {
				return
			}
			span := Span{at, at + len(tokens.Raw())}
			at = span.End
			if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
				continue
			}
			name, _ := tokens.TagName()
			rest := Span{min(span.Start+1+len(name), span.End), span.End}
			if !yield(Tag{Name: string(name), Span: span, Attributes: attributes(text, rest)}) {
				return
			}
		}
	}
}

func attributes(text []byte, within Span) []Attribute {
	var found []Attribute
	text = text[within.Start:within.End]
	for _, match := range attributePattern.Get().FindAllSubmatchIndex(text, -1) {
		start, end := max(match[3], match[4], match[6], match[8]), max(match[3], match[5], match[7], match[9])
		found = append(found,
			Attribute{strings.ToLower(string(text[match[2]:match[3]])), Span{within.Start + start, within.Start + end}})
	}
	return found
}

// HTMLSpan returns the span of an [ast.RawHTML] or an [ast.HTMLBlock].
func HTMLSpan(node ast.Node) Span {
	var span Span
	switch node := node.(type) {
	case *ast.RawHTML:
		span = Span{node.Segments.At(0).Start, node.Segments.At(node.Segments.Len() - 1).Stop}
	case *ast.HTMLBlock:
		span = Span{node.Lines().At(0).Start, node.Lines().At(node.Lines().Len() - 1).Stop}
		if node.HasClosure() {
			span.End = node.ClosureLine.Stop
		}
	}
	return span
}
