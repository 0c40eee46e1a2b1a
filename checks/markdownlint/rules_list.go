package markdownlint

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"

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

func (l *linter) isOneLine(it item) bool { return l.startLine(it.node) == l.endLine(it.node) }

// depth counts the lists around a list, up to a quote if stopAtQuote, and says
// whether one of them is numbered.
func depth(list *ast.List, stopAtQuote bool) (levels int, numbered bool) {
	for node := list.Parent(); node != nil &&
		(!stopAtQuote || node.Kind() != ast.KindBlockquote); node = node.Parent() {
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
	if style.want != "consistent" && !slices.Contains(names, style.want) {
		style.want = names[0]
	}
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
				l.mendf(it.start, l.rebullet(list, it, slices.Index(names, style.want)),
					"the bullet of %q has the style %s, not %s", l.itemText(it), names[index], style.want)
			}
		}
	}
}

// rebullet gives all of a list's items another bullet, as the fix of its first,
// unless that would join it with a neighbour or make a rule of an item.
func (l *linter) rebullet(list *ast.List, it item, style int) (edits []edit) {
	isList := func(node ast.Node) bool { return node != nil && node.Kind() == ast.KindList }
	if style < 0 || it.node != list.FirstChild() || isList(list.PreviousSibling()) || isList(list.NextSibling()) {
		return nil
	}
	for each := range l.items(list) {
		if len(bytes.Trim(l.rest(each.start), "-+* \t")) == 0 {
			return nil
		}
		edits = append(edits, replace(each.start, each.start+1, "-+*"[style:style+1])...)
	}
	return edits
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
				l.reportf(it.start, "the item %q is indented by %d, and the first of its list by %d", l.itemText(it),
					it.column, first.column)
			}
		}
	}
}

func bulletIndent(l *linter) {
	step, base := l.params.number("indent", 2), 0
	if l.params.flag("start_indented", false) {
		base = l.params.number("start_indent", step)
	}
	mended := map[ast.Node]bool{}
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
				top := ast.Node(list)
				for top.Parent() != l.Root {
					top = top.Parent()
				}
				var edits []edit
				if !mended[top] {
					edits, mended[top] = l.reindent(top, base, step), true
				}
				l.mendf(it.start, edits, "the item %q is indented by %d, not %d", l.itemText(it), found, want)
			}
		}
	}
}

// reindent moves every item of a list with all its lines, in one fix, since
// moving only some would change which item holds which. The list must be plain:
// bullets with one space, and no tabs, quotes or numbered lists.
func (l *linter) reindent(top ast.Node, base, step int) (edits []edit) {
	first, next := l.startLine(top), top.NextSibling()
	shifts := make([]int, l.endLine(top)-first+1)
	plain := top.Kind() == ast.KindList && 0 <= base && base < 4 && 2 <= step && step <= 5 &&
		(next == nil || len(l.lead(next)) == 0 && next.Kind() != ast.KindCodeBlock)
	_ = ast.Walk(top, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		list, isList := node.(*ast.List)
		if plain = plain && node.Kind() != ast.KindBlockquote && (!isList || !list.IsOrdered()); !plain || !isList ||
			!entering {
			return ast.WalkContinue, nil
		}
		levels, _ := depth(list, false)
		for it := range l.items(list) {
			plain = plain && it.gap == 1 && indent(l.lead(it.node)) == it.column
			for line, last := l.startLine(it.node), l.endLine(it.node); line <= last; line++ {
				shifts[line-first] = base + levels*step - it.column
			}
		}
		return ast.WalkContinue, nil
	})
	for i, shift := range shifts {
		line := l.Line(first + i)
		text := l.Source[line.Start:line.End]
		if plain = plain && !bytes.ContainsRune(text[:indent(text)], '\t'); shift != 0 && indent(text) < len(text) {
			plain = plain && indent(text) >= -shift
			edits = append(edits, replace(line.Start, line.Start+max(-shift, 0), strings.Repeat(" ", max(shift, 0)))...)
		}
	}
	return when(plain, edits)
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
				// A list that starts late may go on from one that text has split.
				digits := len(it.marker) - 1
				certain := it.node != list.FirstChild() && number(items[0]) <= 1 &&
					(digits == len(strconv.Itoa(want)) || l.isOneLine(it))
				l.mendf(it.start, when(certain, replace(it.start, it.start+digits, strconv.Itoa(want))),
					"the item %q should have the number %d", l.itemText(it), want)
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
		// Less space would make an item that is indented further a child of this one.
		flat := !slices.ContainsFunc(slices.Collect(l.items(list)), func(it item) bool { return it.column > 0 })
		for it := range l.items(list) {
			// Five spaces or more start a code block.
			if it.gap != want && 0 < it.gap && it.gap < 5 {
				gap := it.start + len(it.marker)
				certain := 0 < want && want < 5 && (want > it.gap || flat) &&
					l.isOneLine(it) && (list.NextSibling() == nil || len(l.lead(list.NextSibling())) == 0)
				l.mendf(it.start, when(certain, replace(gap, gap+it.gap, strings.Repeat(" ", max(0, min(want, 4))))),
					"the item %q has %d spaces after its marker, not %d", l.itemText(it), it.gap, want)
			}
		}
	}
}
