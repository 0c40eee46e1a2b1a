package markdownlint

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// textRules judge HTML, horizontal rules and spelling.
func textRules() []*rule {
	return []*rule{
		{id: "MD033", names: "no-inline-html", tags: "html", run: inlineHTML,
			help: "use Markdown or a shortcode, or put it in backticks if it is meant as text"},
		{id: "MD035", names: "hr-style", tags: "hr", run: ruleStyle,
			help: "write all horizontal rules in the same way"},
		{id: "MD044", names: "proper-names", tags: "spelling", run: properNames,
			help: "use the configured spelling"},
	}
}

func (d *document) htmlSpans() []page.Span {
	var spans []page.Span
	for _, node := range slices.Concat(d.nodes[ast.KindRawHTML], d.nodes[ast.KindHTMLBlock]) {
		spans = append(spans, page.HTMLSpan(node))
	}
	return spans
}

// tags returns the opening tags of all raw HTML.
func (d *document) tags() []page.Tag {
	var tags []page.Tag
	for _, span := range d.htmlSpans() {
		tags = slices.AppendSeq(tags, page.Tags(d.Masked, span))
	}
	return tags
}

func inlineHTML(l *linter) {
	anywhere := l.params.list("allowed_elements")
	inTables := l.params.list("table_allowed_elements", anywhere...)
	for _, tag := range l.tags() {
		allowed := anywhere
		if l.is(l.LineAt(tag.Span.Start), inTable) {
			allowed = inTables
		}
		if !slices.ContainsFunc(allowed, func(name string) bool { return strings.EqualFold(name, tag.Name) }) {
			l.reportf(tag.Span.Start, "%q is raw HTML", l.excerpt(tag.Span))
		}
	}
}

func ruleStyle(l *linter) {
	style := l.style()
	for _, node := range l.nodes[ast.KindThematicBreak] {
		if found := string(bytes.TrimSpace(l.rest(l.Start(node)))); style.differs(found) {
			l.reportf(l.Start(node), "the rule is written %.40q, not %.40q", found, style.want)
		}
	}
}

func properNames(l *linter) {
	names := slices.DeleteFunc(slices.Clone(l.params.list("names")), func(name string) bool { return name == "" })
	if len(names) == 0 {
		return
	}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	groups := make([]string, len(names))
	for i, name := range names {
		groups[i] = "(" + regexp.QuoteMeta(name) + ")"
	}
	pattern, err := regexp.Compile("(?i)" + strings.Join(groups, "|"))
	if err != nil {
		l.pass.Incomplete("the names of MD044 cannot be searched for: " + err.Error())
		return
	}
	for _, span := range l.spelledText() {
		matches := pattern.FindAllSubmatchIndex(l.masked(span), -1)
		if len(matches) == 0 {
			continue
		}
		var addresses []page.Span
		for _, match := range webAddress.Get().FindAllIndex(l.masked(span), -1) {
			addresses = append(addresses, page.Span{Start: span.Start + match[0], End: span.Start + match[1]})
		}
		for _, match := range matches {
			found := page.Span{Start: span.Start + match[0], End: span.Start + match[1]}
			if l.isWholeWord(found) && !slices.Contains(names, l.Text(found)) && !covers(addresses, found.Start) {
				name := names[slices.Index(match[2:], match[0])/2]
				// In code, in a file's name or in a label, the spelling has other effects.
				certain := l.isProse(found.Start) && l.standsApart(found, (found.End-found.Start)/2) &&
					!l.is(l.LineAt(found.Start), inHeading) &&
					!bytes.ContainsAny(l.Masked[max(found.Start-1, 0):found.Start], ".[") &&
					!dottedName.Get().Match(l.rest(found.End))
				l.mendf(found.Start, when(certain, replace(found.Start, found.End, name)), "%q should be spelled %q",
					l.Text(found), name)
			}
		}
	}
}

var (
	webAddress = lazy.Regexp(`(?:^|[^"])(?:https?://|www\.)[^\s<>"]+|[\w.+-]+@[\w-]+\.[\w.-]+`)
	dottedName = lazy.Regexp(`^[.:]\w`)
	htmlText   = lazy.Regexp(`(?s)<!--.*?-->|<[^<>]*>|([^<]+)`)
)

// spelledText returns the spans in which names are looked for.
func (l *linter) spelledText() []page.Span {
	var spans []page.Span
	for _, run := range l.runs {
		spans = append(spans, run.Span)
	}
	if l.params.flag("html_elements", true) {
		spans = append(spans, slices.DeleteFunc(l.htmlSpans(), func(span page.Span) bool {
			return directiveStart.Get().Match(l.masked(span))
		})...)
	} else {
		for _, block := range l.nodes[ast.KindHTMLBlock] {
			span := page.HTMLSpan(block)
			for _, match := range htmlText.Get().FindAllSubmatchIndex(l.masked(span), -1) {
				if match[2] >= 0 {
					spans = append(spans, page.Span{Start: span.Start + match[2], End: span.Start + match[3]})
				}
			}
		}
	}
	if l.params.flag("code_blocks", true) {
		for _, code := range l.nodes[ast.KindCodeSpan] {
			spans = append(spans, l.Extent(code))
		}
		for number, span := range l.lines() {
			if l.is(number, inCode) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func (d *document) isWholeWord(span page.Span) bool {
	joined := func(at int) bool {
		return at > 0 && at < len(d.Masked) && isWordByte(d.Masked[at-1]) && isWordByte(d.Masked[at])
	}
	return !joined(span.Start) && !joined(span.End)
}

func isWordByte(c byte) bool { return c == '_' || util.IsAlphaNumeric(c) }
