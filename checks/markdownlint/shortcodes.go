package markdownlint

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks/page"
)

// classifyShortcodes notes the lines and the inner texts that are not Markdown.
func (d *document) classifyShortcodes() {
	marked := 0
	for _, call := range d.Shortcodes() {
		whole := call.Tag
		if call.Paired() && call.HoldsCode() {
			whole.End = call.Closing.End
		}
		if last := d.LineAt(whole.End - 1); last > max(call.Pos.Line, marked) {
			d.classify(max(call.Pos.Line, marked)+1, last, inShortcode)
			marked = last
		}
		if call.Paired() && !holdsMarkdown(call) && !covers(d.opaque, call.Tag.Start) {
			d.opaque = append(d.opaque, call.Inner)
		}
	}
}

func (d *document) isOpaque(offset int) bool { return covers(d.opaque, offset) }

// holdsMarkdown reports whether a call's inner text is rendered as Markdown.
// For the {{< >}} form that is up to the template, so only the names that themes
// give to boxes of prose are taken at their word.
func holdsMarkdown(call page.Shortcode) bool {
	words := strings.FieldsFunc(strings.ToLower(call.Name), func(r rune) bool { return r < 'a' || r > 'z' })
	return !call.HoldsCode() && (call.Markdown || slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "admonition", "alert", "aside", "blockquote", "callout", "caution", "details", "expand", "hint",
			"important",
			"info", "lead", "markdown", "note", "notice", "quote", "steps", "tip", "warning":
			return true
		}
		return false
	}))
}
