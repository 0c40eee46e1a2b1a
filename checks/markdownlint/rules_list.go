package markdownlint

import (
	"bytes"
	"iter"
	"slices"
	"strconv"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks/page"
)

func listRules() []*rule {
	return []*rule{
		{id: "MD004", names: "ul-style", tags: "bullet ul", run: bulletStyle,
			help: "use the same bullet throughout"},
		{id: "MD005", names: "list-indent", tags: "bullet ul indentation", run: listAlignment,
			help: "line it up with the first item"},
		{id: "MD007", names: "ul-indent", tags: "bullet ul indentation", run: bulletIndent,
			help: "indent each level by the same number of spaces"},
		{id: "MD029", names: "ol-prefix", tags: "ol", run: listNumbers,
			help: "renumber the items, or indent the text between them if it split the list"},
		{id: "MD030", names: "list-marker-space", tags: "ol ul whitespace", run: markerSpace,
			help: "change the number of spaces after the marker"},
	}
}

// item is a list item's marker.
type item struct {
	node ast.Node
	// start is the marker's offset, and column its distance from the line's start.
	start, column int
	marker        []byte
	// gap is the white space between the marker and the text.
	gap int
}

func (d *document) items(list *ast.List) iter.Seq[item] {
	return func(yield func(item) bool) {
		for node := list.FirstChild(); node != nil; node = node.NextSibling() {
			it := item{node: node, start: d.Start(node), column: len(d.lead(node))}
			line := bytes.TrimRight(d.rest(it.start), " \t")
			it.marker = line[:min(len(line), len(line)-len(bytes.TrimLeft(line, "0123456789"))+1)]
			it.gap = indent(line[len(it.marker):])
			if len(it.marker) > 0 && !yield(it) {
				return
			}
		}
	}
}

func (l *linter) itemText(it item) string { return l.lineText(l.LineAt(it.start)) }

// depth counts the lists around a list, up to a quote if stopAtQuote, and says
// whether one of them is numbered.
func depth(list *ast.List, stopAtQuote bool) (levels int, numbered bool) {
	for node := list.Parent(); node != nil && (!stopAtQuote || node.Kind() != ast.KindBlockquote); node = node.Parent() {
		if outer, ok := node.(*ast.List); ok {
			levels, numbered = levels+1, numbered || outer.IsOrdered()
		}
	}
	return levels, numbered
}

func bulletStyle(l *linter) {
	names := []string{"dash", "plus", "asterisk"}
	style, byLevel := l.style(), map[int]string{}
	sublist := style.want == "sublist"
	for list := range each[*ast.List](l.document, ast.KindList) {
		if list.IsOrdered() {
			continue
		}
		index := bytes.IndexByte([]byte("-+*"), list.Marker)
		if level, _ := depth(list, false); sublist {
			if byLevel[level] == "" {
				if byLevel[level] = names[index]; byLevel[level-1] == names[index] {
					byLevel[level] = names[(index+1)%len(names)]
				}
			}
			style.want = byLevel[level]
		}
		for it := range l.items(list) {
			if style.differs(names[index]) {
				l.reportf(it.start, "the bullet of %q has the style %s, not %s", l.itemText(it), names[index], style.want)
			}
		}
	}
}

func listAlignment(l *linter) {
	for list := range each[*ast.List](l.document, ast.KindList) {
		items, rightAligned := slices.Collect(l.items(list)), false
		for _, it := range items {
			first := items[0]
			switch {
			case it.column == first.column && !rightAligned:
			case list.IsOrdered() && it.column+len(it.marker) == first.column+len(first.marker):
				rightAligned = true
			default:
				l.reportf(it.start, "the item %q is indented by %d, and the first of its list by %d", l.itemText(it), it.column, first.column)
			}
		}
	}
}

func bulletIndent(l *linter) {
	step, base := l.params.number("indent", 2), 0
	if l.params.flag("start_indented", false) {
		base = l.params.number("start_indent", step)
	}
	for list := range each[*ast.List](l.document, ast.KindList) {
		levels, numbered := depth(list, true)
		if list.IsOrdered() || numbered || hasAncestor(list, page.KindNote) {
			continue
		}
		for it := range l.items(list) {
			found, lead := it.column, l.lead(it.node)
			if quote := bytes.LastIndexByte(lead, '>'); quote >= 0 {
				found = max(0, len(lead)-quote-len("> "))
			}
			if want := base + levels*step; found != want {
				l.reportf(it.start, "the item %q is indented by %d, not %d", l.itemText(it), found, want)
			}
		}
	}
}

func listNumbers(l *linter) {
	number := func(it item) int {
		value, _ := strconv.Atoi(string(it.marker[:len(it.marker)-1])) // The parser saw digits here.
		return value
	}
	for list := range each[*ast.List](l.document, ast.KindList) {
		items := slices.Collect(l.items(list))
		if !list.IsOrdered() {
			continue
		}
		want, step := 1, 0
		counts := len(items) > 1 && (number(items[1]) != 1 || number(items[0]) == 0)
		switch style := l.params.text("style", ""); {
		case style == "zero":
			want = 0
		case style == "ordered", style != "one" && counts:
			if step = 1; counts && number(items[0]) == 0 {
				want = 0
			}
		}
		for _, it := range items {
			if number(it) != want {
				l.reportf(it.start, "the item %q should have the number %d", l.itemText(it), want)
			}
			want += step
		}
	}
}

func markerSpace(l *linter) {
	for list := range each[*ast.List](l.document, ast.KindList) {
		kind, length := "ul", "_multi"
		if list.IsOrdered() {
			kind = "ol"
		}
		if l.endLine(list)-l.startLine(list)+1 == list.ChildCount() {
			length = "_single"
		}
		want := l.params.number(kind+length, 1)
		for it := range l.items(list) {
			// Five spaces or more start a code block.
			if it.gap != want && 0 < it.gap && it.gap < 5 {
				l.reportf(it.start, "the item %q has %d spaces after its marker, not %d", l.itemText(it), it.gap, want)
			}
		}
	}
}
