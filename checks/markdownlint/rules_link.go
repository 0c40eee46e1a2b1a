package markdownlint

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

func linkRules() []*rule {
	return []*rule{
		{id: "MD011", names: "no-reversed-links", tags: "links", harm: checks.Error, run: reversedLinks},
		{id: "MD034", names: "no-bare-urls", tags: "links url", run: bareURLs,
			help: "put it in angle brackets, or make it a link with text"},
		{id: "MD039", names: "no-space-in-links", tags: "whitespace links", run: spaceInLinks,
			help: "move the space outside the brackets"},
		{id: "MD042", names: "no-empty-links", tags: "links", harm: checks.Error, run: emptyLinks,
			help: "give it a URL, or remove the brackets"},
		{id: "MD045", names: "no-alt-text", tags: "accessibility images", harm: checks.Warning, run: missingAltText,
			help: "describe the image for those who cannot see it"},
		{id: "MD051", names: "link-fragments", tags: "links", run: linkFragments,
			help: "name one of the page's headings, in lower case with hyphens"},
		{id: "MD054", names: "link-image-style", tags: "images links", run: linkStyle,
			help: "write it in a style that the configuration allows"},
		{id: "MD059", names: "descriptive-link-text", tags: "accessibility links", run: vagueLinks,
			help: "say in the text where the link leads"},
	}
}

var (
	reversedLink = lazy.Regexp(`\(([^()]*[^()\\])\)\[([^\]^\[][^\]\[]*)\]`)
	address      = lazy.Regexp(`^(?:\{\{[<%].*|(?:\w+://|mailto:|www\.|\.{0,2}/|#\pL)\S*|` +
		`[\w/-]*\pL[\w/-]*(?:/|\.[a-z]{2,4})(?:#\S*)?)(?: ".*")?$`)
)

func reversedLinks(l *linter) {
	spacesInPaths(l)
	for number, span := range l.lines() {
		line := l.masked(span)
		if l.is(number, inCode|inFence|inHTML|inMath) || !bytes.Contains(line, []byte(")[")) {
			continue
		}
		for _, match := range reversedLink.Get().FindAllSubmatchIndex(line, -1) {
			part := func(i int) page.Span {
				return page.Span{Start: span.Start + match[2*i], End: span.Start + match[2*i+1]}
			}
			text, target := l.Text(part(1)), l.Text(part(2))
			switch {
			case !l.isProse(part(0).Start) || !l.isProse(part(0).End-1) || match[0] > 0 && line[match[0]-1] == '\\':
			case bytes.HasPrefix(line[match[1]:], []byte("(")), strings.HasSuffix(target, `\`):
			case l.harmOnly && !address.Get().MatchString(target): // As in f(x)[0].
			default:
				l.report(part(0).Start, checks.Finding{
					Message: fmt.Sprintf("%q has its brackets reversed, so it is printed as text, not as a link",
						l.excerpt(part(0))),
					Help: fmt.Sprintf("write [%.80s](%.200s)", text, target),
				}, when(address.Get().MatchString(target), replace(part(0).Start, part(0).End,
					"["+text+"]("+target+")"))...)
			}
		}
	}
}

// isProse reports whether an offset lies in plain text.
func (d *document) isProse(offset int) bool {
	_, found := slices.BinarySearchFunc(d.runs, offset, func(run page.Run, offset int) int {
		if run.End <= offset {
			return -1
		}
		return max(0, run.Start-offset)
	})
	return found
}

var email = lazy.Regexp(`[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[\w-]*[a-zA-Z]\b`)

func bareURLs(l *linter) {
	urls, enclosed := l.BareURLs(), l.enclosedInHTML()
	report := func(span page.Span, what string) {
		// MDX has no links in angle brackets, and www. needs a scheme in them.
		certain := !l.site.Dialect().MDX && !strings.HasSuffix(l.Name, ".mdx") &&
			!bytes.HasPrefix(l.masked(span), []byte("www.")) && !bytes.ContainsAny(l.masked(span), `\>`) &&
			l.standsApart(span, (span.End-span.Start)/2)
		if !covers(enclosed, span.Start) {
			l.mendf(span.Start, when(certain, replace(span.Start, span.End, "<"+l.Text(span)+">")), "the %s %q is bare",
				what, l.excerpt(span))
		}
	}
	for _, span := range urls {
		report(span, "URL")
	}
	for _, run := range l.runs {
		if run.Linked || !bytes.ContainsRune(l.masked(run.Span), '@') {
			continue
		}
		for _, match := range email.Get().FindAllIndex(l.masked(run.Span), -1) {
			if span := (page.Span{Start: run.Start + match[0], End: run.Start + match[1]}); !covers(urls, span.Start) {
				report(span, "address")
			}
		}
	}
}

// enclosedInHTML returns the text between the tags of each outermost pair within a paragraph.
func (d *document) enclosedInHTML() []page.Span {
	var spans []page.Span
	type element struct {
		parent ast.Node
		name   string
	}
	open := map[element][]int{}
	for _, node := range d.nodes[ast.KindRawHTML] {
		span := page.HTMLSpan(node)
		words := bytes.FieldsFunc(d.masked(span), func(r rune) bool {
			return r <= ' ' || strings.ContainsRune("</>", r)
		})
		key := element{node.Parent(), string(bytes.ToLower(append(words, nil)[0]))}
		if starts := open[key]; d.Masked[span.Start+1] != '/' {
			open[key] = append(starts, span.End)
		} else if len(starts) > 0 {
			start := starts[len(starts)-1]
			for len(spans) > 0 && spans[len(spans)-1].End > start {
				start, spans = min(start, spans[len(spans)-1].Start), spans[:len(spans)-1]
			}
			spans, open[key] = append(spans, page.Span{Start: start, End: span.Start}), starts[:len(starts)-1]
		}
	}
	return spans
}

func spaceInLinks(l *linter) {
	for _, link := range l.nodes[ast.KindLink] {
		label, whole := l.Label(link), l.Extent(link)
		text := l.masked(label)
		start, end := len(text)-len(bytes.TrimLeftFunc(text, unicode.IsSpace)), len(bytes.TrimRightFunc(text,
			unicode.IsSpace))
		isGap := func(r rune) bool { return r != '\r' && r != '\n' }
		var edits []edit
		if start < end && !bytes.ContainsRune(text, '\n') && text[end-1] != '\\' && whole.End > label.End {
			edits = slices.Concat(
				when(start > 0, replace(whole.Start, label.Start+start, l.gapUnlessSpace(whole.Start-1)+"[")),
				when(end < len(text), replace(label.Start+end, whole.End,
					l.Text(page.Span{Start: label.End, End: whole.End})+l.gapUnlessSpace(whole.End))),
			)
		}
		first := bytes.IndexFunc(text[:start], isGap)
		if first >= 0 {
			l.mendf(label.Start+first, edits, "the text of the link %q starts with a space", l.excerpt(whole))
		}
		last := bytes.LastIndexFunc(text[end:], isGap)
		if last >= 0 && (first < 0 || bytes.ContainsRune(text, '\n')) {
			l.mendf(label.Start+end+last, edits, "the text of the link %q ends with a space", l.excerpt(whole))
		}
	}
}

func emptyLinks(l *linter) {
	if l.harmOnly && path.Base(l.Name) == "SUMMARY.md" { // mdBook marks a chapter as a draft so.
		return
	}
	for link := range each[*ast.Link](l.document, ast.KindLink) {
		if len(link.Destination) == 0 || string(link.Destination) == "#" && !l.harmOnly {
			l.reportf(l.Start(link), "the link %q leads nowhere", l.excerpt(l.Extent(link)))
		}
	}
}

func missingAltText(l *linter) {
	for _, image := range l.nodes[ast.KindImage] {
		if label := l.Label(image); label.Start == label.End {
			l.reportf(l.Start(image), "the image %q has no alternative text", l.excerpt(l.Extent(image)))
		}
	}
	for _, tag := range l.tags() {
		described := slices.ContainsFunc(tag.Attributes, func(a page.Attribute) bool {
			hasValue := l.Masked[a.Value.Start-1]|0x20 != 't'
			return a.Name == "alt" && hasValue ||
				a.Name == "aria-hidden" && strings.EqualFold(l.Text(a.Value), "true")
		})
		if tag.Name == "img" && !described {
			l.reportf(tag.Span.Start, "the image %q has no alt attribute", l.excerpt(tag.Span))
		}
	}
}

func linkStyle(l *linter) {
	for _, node := range slices.Concat(l.nodes[ast.KindLink], l.nodes[ast.KindImage], l.nodes[ast.KindAutoLink]) {
		style := "autolink"
		if node.Kind() != ast.KindAutoLink {
			style = referenceStyle(reference(node))
		}
		if link, ok := node.(*ast.Link); ok && style == "inline" && l.params.flag("inline", true) &&
			l.params.flag("autolink", true) &&
			len(link.Title) == 0 && bytes.Contains(link.Destination, []byte(":")) &&
			bytes.Equal(link.Destination, l.masked(l.Label(link))) {
			style = "url_inline"
		}
		if !l.params.flag(style, true) {
			l.reportf(l.Start(node), "a link in %q has the style %s", l.lineText(l.startLine(node)), style)
		}
	}
}

func referenceStyle(reference *ast.ReferenceLink) string {
	switch {
	case reference == nil:
		return "inline"
	case reference.Type == ast.ReferenceLinkFull:
		return "full"
	case reference.Type == ast.ReferenceLinkCollapsed:
		return "collapsed"
	}
	return "shortcut"
}

func vagueLinks(l *linter) {
	words := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text),
			func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
	}
	vague := l.params.list("prohibited_texts", "click here", "here", "link", "more")
	for _, link := range l.nodes[ast.KindLink] {
		label := l.Text(l.Label(link))
		text := words(label)
		if !strings.ContainsAny(label, "`<") &&
			slices.ContainsFunc(vague, func(v string) bool { return words(v) == text }) {
			l.reportf(l.Start(link), "the link text %q does not say where it leads", label)
		}
	}
}
