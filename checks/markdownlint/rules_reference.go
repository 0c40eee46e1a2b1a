package markdownlint

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// referenceRules match reference links and footnotes with their definitions.
func referenceRules() []*rule {
	return []*rule{
		{id: "MD052", names: "reference-links-images", tags: "images links", harm: checks.Error, run: undefinedLabels,
			help: `add a line [label]: URL after an empty line, or write \[ if it is meant as text`},
		{id: "MD053", names: "link-image-reference-definitions", tags: "images links", run: unusedDefinitions,
			help: "remove the definition"},
	}
}

// reference returns the label of a link or an image, or nil if it is inline.
func reference(node ast.Node) *ast.ReferenceLink {
	switch node := node.(type) {
	case *ast.Link:
		return node.Reference
	case *ast.Image:
		return node.Reference
	}
	return nil
}

type definition struct {
	label string
	start int
}

func (d *document) definitions() []definition {
	var all []definition
	for node := range each[*ast.LinkReferenceDefinition](d, ast.KindLinkReferenceDefinition) {
		all = append(all, definition{util.ToLinkReference(node.Label), node.Pos()})
	}
	for note := range each[*page.Note](d, page.KindNote) {
		if isFootnote(note) {
			all = append(all, definition{util.ToLinkReference(note.Label), d.Start(note)})
		}
	}
	return all
}

// bracket is [label] or [text][label] that the parser left as text.
type bracket struct {
	page.Span
	text, label string
	shortcut    bool
}

var brackets = lazy.Regexp(`\[([^\[\]]*)\](?:\[([^\[\]]*)\])?`)

func (d *document) brackets() []bracket {
	var found []bracket
	for _, block := range slices.Concat(d.nodes[ast.KindParagraph], d.nodes[ast.KindTextBlock],
		d.nodes[ast.KindHeading]) {
		lines := block.Lines()
		if lines.Len() == 0 {
			continue
		}
		start := lines.At(0).Start
		text := d.Masked[start:lines.At(lines.Len()-1).Stop]
		// Most brackets belong to inline links, so look closer only if another kind exists.
		if bytes.Count(text, []byte("]")) == bytes.Count(text, []byte("](")) {
			continue
		}
		for _, match := range brackets.Get().FindAllSubmatchIndex(text, -1) {
			b := bracket{Span: page.Span{Start: start + match[0], End: start + match[1]}, shortcut: match[4] < 0}
			if !d.isProse(b.Start) || !d.isProse(b.End-1) || b.Start > 0 && d.Masked[b.Start-1] == '\\' ||
				d.Masked[start+match[3]-1] == '\\' || d.Masked[b.End-2] == '\\' {
				continue
			}
			b.text = util.ToLinkReference(text[match[2]:match[3]])
			if b.label = b.text; match[5] > match[4] {
				b.label = util.ToLinkReference(text[match[4]:match[5]])
			}
			found = append(found, b)
		}
	}
	return found
}

func undefinedLabels(l *linter) {
	known := map[string]bool{"": true}
	for _, label := range l.params.list("ignored_labels", "x") {
		known[strings.ToLower(label)] = true
	}
	for _, defined := range l.definitions() {
		known[defined.label] = true
	}
	// Such a shortcode may include a file of definitions.
	var severity checks.Severity
	if l.harmOnly && l.mayIncludeByShortcode() {
		severity = checks.Warning
	}
	undefined := slices.DeleteFunc(l.brackets(), func(b bracket) bool { return known[b.label] })
	if len(undefined) == 0 || l.mayGetLabels() {
		return
	}
	for _, b := range undefined {
		finding := checks.Finding{
			Severity: severity,
			Message: fmt.Sprintf("%q is printed as text, because the label %.60q is not defined", l.excerpt(b.Span),
				b.label),
		}
		switch {
		case strings.HasPrefix(b.text, "^"):
			if !known[b.text] && l.meantAsFootnote(b) &&
				(l.harmOnly || l.inHugo || l.params.flag("shortcut_syntax", false)) {
				finding.Message = fmt.Sprintf("the footnote [%.60s] is not defined, so its mark is printed as text",
					b.text)
				finding.Help = fmt.Sprintf("add a line [%.60s]: with the note, or correct the label", b.text)
				l.report(b.Start, finding)
			}
		case b.shortcut && !l.params.flag("shortcut_syntax", false), l.harmOnly && !l.meantAsLink(b):
		default:
			l.report(b.Start, finding)
		}
	}
}

// meantAsLink tells a link from a[i][j], from [1][2] and from [a-z][0-9].
func (l *linter) meantAsLink(b bracket) bool {
	if b.Start > 0 && (util.IsAlphaNumeric(l.Masked[b.Start-1]) || l.Masked[b.Start-1] == ']') {
		return false
	}
	// As in rustdoc.
	return hasWord([]byte(b.text)) && !strings.HasPrefix(b.label, "^") && !strings.Contains(b.label, "::")
}

func unusedDefinitions(l *linter) {
	used, seen := map[string]bool{}, map[string]bool{}
	for _, node := range slices.Concat(l.nodes[ast.KindLink], l.nodes[ast.KindImage]) {
		if label := reference(node); label != nil {
			used[util.ToLinkReference(label.Value)] = true
		}
	}
	for _, b := range l.brackets() {
		used[b.text], used[b.label] = true, true
	}
	ignored := l.params.list("ignored_definitions", "//")
	for _, defined := range l.definitions() {
		switch {
		case slices.Contains(ignored, defined.label):
		case seen[defined.label]:
			l.reportf(defined.start, "the label %.60q is already defined, so this definition has no effect",
				defined.label)
		case !used[defined.label]:
			l.reportf(defined.start, "nothing refers to the label %.60q", defined.label)
		}
		seen[defined.label] = true
	}
}
