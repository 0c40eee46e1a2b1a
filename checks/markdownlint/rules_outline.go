package markdownlint

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// outlineRules judge the order and the levels of headings.
func outlineRules() []*rule {
	return []*rule{
		{id: "MD001", names: "heading-increment", tags: "headings", run: headingIncrement,
			help: "go down one level at a time"},
		{id: "MD024", names: "no-duplicate-heading", tags: "headings", run: duplicateHeadings,
			help: "reword one of them, so that each has an anchor of its own"},
		{id: "MD025", names: "single-title single-h1", tags: "headings", harm: checks.Warning, run: singleTitle,
			help: "remove it if it repeats the title, or move it down a level"},
		{id: "MD041", names: "first-line-heading first-line-h1", tags: "headings", run: firstLineHeading,
			help: "start with a heading, or give the front matter a title"},
		{id: "MD043", names: "required-headings", tags: "headings", run: requiredHeadings,
			help: "follow the list of headings in the configuration"},
	}
}

// headingSpan returns the span of a heading's text.
func (d *document) headingSpan(heading *ast.Heading) page.Span {
	lines := heading.Lines()
	if lines.Len() == 0 {
		return page.Span{Start: d.Start(heading), End: d.Start(heading)}
	}
	return page.Span{Start: lines.At(0).Start, End: lines.At(lines.Len() - 1).Stop}
}

func (d *document) headingText(heading *ast.Heading) string {
	return strings.Join(strings.Fields(string(withoutComments([]byte(d.Text(d.headingSpan(heading)))))), " ")
}

var titlePattern = lazy.Regexp(`(?im)^\s*"?title"?\s*[:=]`)

// hasTitle reports whether the front matter stands in for the top heading.
func (l *linter) hasTitle() bool {
	front := bytes.ReplaceAll(l.Source[:l.BodyStart()], []byte("\r"), nil)
	if pattern, set := l.params["front_matter_title"].(string); set {
		matched, err := regexp.Match("(?im)"+pattern, front)
		if err == nil {
			return matched && pattern != ""
		}
		l.pass.Incomplete("front_matter_title is not a regular expression in Go's syntax: " + err.Error())
	}
	if l.Front().Format == page.JSON && l.Front().Fault == nil {
		_, has := l.Front().Field("title")
		return has
	}
	return titlePattern.Get().Match(front)
}

// firstBlock returns the first block that is rendered, or nil.
func (d *document) firstBlock() ast.Node {
	node := d.Root.FirstChild()
	for node != nil && isComment(node) {
		node = node.NextSibling()
	}
	return node
}

func headingIncrement(l *linter) {
	previous := 6
	if l.hasTitle() {
		previous = 1
	}
	for heading := range each[*ast.Heading](l.document, ast.KindHeading) {
		if heading.Level > previous+1 {
			l.reportf(l.Start(heading), "the heading %.60q jumps from level %d to %d", l.headingText(heading), previous,
				heading.Level)
		}
		previous = heading.Level
	}
}

func duplicateHeadings(l *linter) {
	var seen [7]map[string]int
	for heading := range each[*ast.Heading](l.document, ast.KindHeading) {
		level := 0
		if l.params.flag("siblings_only", false) {
			level = heading.Level
			clear(seen[level+1:])
		}
		if seen[level] == nil {
			seen[level] = map[string]int{}
		}
		text := l.headingText(heading)
		if line, repeated := seen[level][text]; repeated {
			l.reportf(l.Start(heading), "the heading %.60q repeats the one on line %d", text, line)
		} else {
			seen[level][text] = l.startLine(heading)
		}
	}
}

func singleTitle(l *linter) {
	level := l.params.number("level", 1)
	top := slices.DeleteFunc(slices.Collect(each[*ast.Heading](l.document, ast.KindHeading)),
		func(heading *ast.Heading) bool { return heading.Level != level || l.isTab(heading) })
	title := "the front matter's title"
	switch {
	case len(top) == 0:
		return
	case l.hasTitle() && (!l.harmOnly || l.printsTitle()):
	case l.firstBlock() == top[0]:
		title, top = "the page's first heading", top[1:]
	default:
		return
	}
	for _, heading := range top {
		l.reportf(l.Start(heading), "the heading %.60q is a second title, beside %s", l.headingText(heading), title)
		if l.harmOnly {
			return
		}
	}
}

func firstLineHeading(l *linter) {
	if l.hasTitle() {
		return
	}
	want := l.params.number("level", 1)
	for node := l.firstBlock(); node != nil; node = node.NextSibling() {
		level := l.headingLevel(node)
		if level == 0 && l.params.flag("allow_preamble", false) {
			continue
		}
		if level != want {
			l.reportf(l.Start(node), "the page starts with %q, not with a heading of level %d",
				l.lineText(l.startLine(node)), want)
		}
		return
	}
}

// headingLevel returns the level of a heading in Markdown or HTML, or 0.
func (d *document) headingLevel(node ast.Node) int {
	switch node := node.(type) {
	case *ast.Heading:
		return node.Level
	case *ast.HTMLBlock:
		for tag := range page.Tags(d.Masked, page.HTMLSpan(node)) {
			return 1 + slices.Index([]string{"h1", "h2", "h3", "h4", "h5", "h6"}, tag.Name)
		}
	}
	return 0
}

// requiredHeadings matches the outline against a list in which ? stands for one
// heading, + for one or more, and * for any number.
func requiredHeadings(l *linter) {
	if _, isList := l.params["headings"].([]any); !isList {
		return
	}
	wanted, same := l.params.list("headings"), strings.EqualFold
	if l.params.flag("match_case", false) {
		same = func(a, b string) bool { return a == b }
	}
	skipping := false
	for heading := range each[*ast.Heading](l.document, ast.KindHeading) {
		for len(wanted) > 0 && wanted[0] == "*" {
			wanted, skipping = wanted[1:], true
		}
		found, next := strings.Repeat("#", heading.Level)+" "+l.headingText(heading), ""
		if len(wanted) > 0 {
			next = wanted[0]
		}
		switch {
		case next == "+", next == "?", same(found, next):
			wanted, skipping = wanted[1:], next == "+"
		case !skipping:
			l.reportf(l.Start(heading), "found the heading %.60q where %q is required", found, cmp.Or(next, "no more"))
			return
		}
	}
	if i := slices.IndexFunc(wanted, func(want string) bool { return want != "*" }); i >= 0 {
		l.reportf(len(l.Source), "the required heading %q is missing", wanted[i])
	}
}
