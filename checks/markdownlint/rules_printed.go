package markdownlint

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// This file finds markup that is printed as text, where markdownlint has no rule.

// spacedPath matches a path with a space in it that has a folder or an extension.
var spacedPath = lazy.Regexp(`^\]\(((?:\.{0,2}/|https?://|[\pL\pN_%~-]+/)[^()"'<>]*[^()"'<> ]|` +
	`[^()"'<> ][^()"'<>]*\.[a-zA-Z]\w{1,3}(?:#[\w-]*)?)(?: "[^"]*")?\)`)

// spacesInPaths finds [text](a path), which is no link in CommonMark.
func spacesInPaths(l *linter) {
	if kind := l.site.Kind; kind == generator.Jekyll || kind == generator.MkDocs { // Their parsers allow it.
		return
	}
	const maxLinkBytes = 1000
	for _, run := range l.runs {
		for at := run.Start; ; at += len("](") {
			next := bytes.Index(l.Masked[at:run.End], []byte("]("))
			if next < 0 {
				break
			}
			at += next
			match := spacedPath.Get().FindSubmatchIndex(l.Masked[at:min(run.End, at+maxLinkBytes)])
			before := l.Masked[max(l.Line(l.LineAt(at)).Start, at-maxLinkBytes):at]
			opener := bytes.LastIndexByte(before, '[')
			if match == nil || opener < 0 || bytes.HasSuffix(before[:opener], []byte(`\`)) ||
				bytes.HasSuffix(before, []byte(`\`)) {
				continue
			}
			path := page.Span{Start: at + match[2], End: at + match[3]}
			if encoded := strings.ReplaceAll(l.Text(path), " ", "%20"); bytes.ContainsRune(l.masked(path), ' ') {
				l.report(path.Start, checks.Finding{
					Message: fmt.Sprintf("the path %q has a space, so the link or image is printed as text",
						l.excerpt(path)),
					Help: fmt.Sprintf("write %.200s", encoded),
				}, replace(path.Start, path.End, encoded)...)
			}
		}
	}
}

var (
	footnoteLabel  = lazy.Regexp(`^\^[\pL\pN][\pL\pN_:.-]*$`)
	characterRange = lazy.Regexp(`^\^(\w-\w)+\w?$|a-z|0-9`)
)

// meantAsFootnote tells [^note] from a class of characters such as [^a-z].
func (l *linter) meantAsFootnote(b bracket) bool {
	if !footnoteLabel.Get().MatchString(b.text) || characterRange.Get().MatchString(b.text) ||
		bytes.ContainsAny(l.Masked[b.End:min(b.End+1, len(l.Masked))], "*+{") {
		return false
	}
	attached := b.Start > 0 && !bytes.ContainsAny(l.Masked[b.Start-1:b.Start], " \t\n/|(^")
	return attached || slices.ContainsFunc(l.nodes[page.KindNote], isFootnote)
}
