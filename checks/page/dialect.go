package page

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/gatepost/gatepost/internal/base/lazy"
)

// Dialect is what a generator other than Hugo adds to Markdown.
type Dialect struct {
	// Templates masks the {{ }} and {% %} tags of Liquid and Jinja.
	Templates bool
	// MDX masks {/* comments */}, imports, exports and a component's tag on a line
	// of its own. It is implied by .mdx.
	MDX bool
	// Admonitions reads the indented text below !!! note and === "Tab" as Markdown.
	Admonitions bool
}

var (
	templateTag = lazy.Regexp(`(?s)\{%-?\s*(?:highlight|comment)\b.*?\{%-?\s*end(?:highlight|comment)\s*-?%\}|` +
		`\{%(?:[^\n]|\n[^\r\n` + "`" + `])*?%\}|\{\{[^\n]*?\}\}`)
	tagAboveFence = lazy.Regexp(`(?m)^[ \t]*(</\w+>)[ \t]*\r?\n[ \t]*(?:~~~|` + "```)")
	mdxCode       = lazy.Regexp(`(?m)\{/\*(?s:.*?)\*/\}|^[ \t]*</?[A-Z][\w.]*(?: [^<>\n]*)?>[ \t]*\r?$|` +
		`^(?:import [\w{*'"]|export (?:const|let|default|function|\{)).*`)
)

// maskDialect hides what a dialect adds. Code is left alone, as an example may
// show half of a tag.
func (p *Page) maskDialect(masked []byte, dialect Dialect) {
	if dialect.Templates && (bytes.Contains(masked, []byte("{%")) || bytes.Contains(masked, []byte("{{"))) {
		for _, match := range templateTag.Get().FindAllIndex(masked, -1) {
			p.maskPart(masked, Span{match[0], match[1]})
		}
	}
	// Generators end an HTML block at its closing tag, where CommonMark would let it swallow a fence.
	if dialect != (Dialect{}) && bytes.Contains(masked, []byte("</")) {
		for _, match := range tagAboveFence.Get().FindAllSubmatchIndex(masked, -1) {
			fill(masked[match[2]:match[3]], ' ')
		}
	}
	if !dialect.MDX && !strings.HasSuffix(strings.ToLower(p.Name), ".mdx") {
		return
	}
	for _, match := range mdxCode.Get().FindAllIndex(masked, -1) {
		found := masked[match[0]:match[1]]
		switch {
		case found[0] == 'i', found[0] == 'e':
			fill(bytes.TrimRight(found, "\r"), filler)
		case bytes.Count(found, []byte("```"))%2 == 0:
			fill(found, ' ')
		}
	}
}

// admonitionParser reads MkDocs' boxes and tabs as notes.
type admonitionParser struct{ noteParser }

func (admonitionParser) Trigger() []byte { return []byte("!?=") }

func (admonitionParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	marker, title, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	switch string(bytes.TrimRight(marker[:min(len(marker), 5)], "+")) {
	case "!!!", "???", "===", "===!":
		if len(title) > 0 && title[0] != '=' && watchOf(pc).dialect.Admonitions {
			reader.AdvanceToEOL()
			return &Note{indent: 4}, parser.HasChildren
		}
	}
	return nil, parser.NoChildren
}
