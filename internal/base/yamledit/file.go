package yamledit

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// file is the text being edited. Lines and columns count from 1, as in a node.
type file struct {
	lines []string
	eol   string
	items any
}

// candidates yields texts with the items added. A node does not say where it
// ends, so for the end of a list there is one text for each place that may be it.
func (f *file) candidates(document *yaml.Node, keys []string, atEnd bool) iter.Seq[string] {
	var key *yaml.Node
	node := new(yaml.Node)
	if len(document.Content) > 0 {
		node = document.Content[0]
	}
	for len(keys) > 0 {
		nextKey, next := field(node, keys[0])
		if next == nil {
			break
		}
		key, node, keys = nextKey, next, keys[1:]
	}
	isList := node.Kind == yaml.SequenceNode
	switch {
	case len(keys) > 0:
		f.addKeys(key, node, keys)
	case isList && isFlow(node) && atEnd && len(node.Content) > 0:
		return f.beforeEachBracket(node.Content[len(node.Content)-1].Line)
	case isList && isFlow(node):
		f.openFlow(node, f.flowItems())
	case len(node.Content) == 0:
		f.insert(key.Line, indent(key.Column+1, Block(f.items)))
	default:
		width, last := node.Column-1, node.Content[len(node.Content)-1].Line
		if !isList {
			width = f.makeItem(key, node)
		}
		if atEnd {
			return f.belowEachLine(last, indent(width, Block(f.items)))
		}
		f.insert(key.Line, indent(width, Block(f.items)))
	}
	return slices.Values([]string{strings.Join(f.lines, "")})
}

// addKeys adds the keys that are missing, with the list, to the value of key. That is nil for the top level.
func (f *file) addKeys(key, mapping *yaml.Node, missing []string) {
	value := f.items
	for _, name := range slices.Backward(missing) {
		value = map[string]any{name: value}
	}
	switch block := Block(value); {
	case isFlow(mapping):
		flow := Flow(value)
		f.openFlow(mapping, flow[1:len(flow)-1])
	case key == nil:
		if len(f.lines) > 0 && strings.TrimSpace(f.lines[len(f.lines)-1]) != "" {
			block = append([]string{""}, block...)
		}
		f.insert(len(f.lines), indent(max(0, mapping.Column-1), block))
	case mapping.Kind == yaml.MappingNode:
		f.insert(key.Line, indent(mapping.Column-1, block))
	default:
		f.insert(key.Line, indent(key.Column+1, block))
	}
}

func (f *file) flowItems() string {
	list := Flow(f.items)
	return list[1 : len(list)-1]
}

func (f *file) belowEachLine(first int, lines []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for below := first; below <= len(f.lines); below++ {
			edited := file{lines: slices.Clone(f.lines), eol: f.eol}
			if edited.insert(below, lines); !yield(strings.Join(edited.lines, "")) {
				return
			}
		}
	}
}

func (f *file) beforeEachBracket(firstLine int) iter.Seq[string] {
	head, tail := strings.Join(f.lines[:firstLine-1], ""), strings.Join(f.lines[firstLine-1:], "")
	return func(yield func(string) bool) {
		for at, char := range tail {
			for _, comma := range []string{", ", ""} { // The list may end with one already.
				if char == ']' && !yield(head+tail[:at]+comma+f.flowItems()+tail[at:]) {
					return
				}
			}
		}
	}
}

// makeItem turns a mapping that stands for a list of one into a list item,
// and returns the item's indentation.
func (f *file) makeItem(key, only *yaml.Node) int {
	if only.Line == key.Line {
		line := []rune(f.lines[key.Line-1])
		f.lines[key.Line-1] = strings.TrimRight(string(line[:only.Column-1]), " ") + f.eol
		item := "- " + strings.TrimRight(string(line[only.Column-1:]), "\r\n")
		f.insert(key.Line, indent(key.Column+1, []string{item}))
		return key.Column + 1
	}
	margin, marker := strings.Repeat(" ", only.Column-1), "- "
	for i := only.Line - 1; i < len(f.lines) && strings.HasPrefix(f.lines[i], margin); i++ {
		f.lines[i], marker = margin+marker+f.lines[i][len(margin):], "  "
	}
	return len(margin)
}

// insert adds lines below the given one.
func (f *file) insert(below int, lines []string) {
	if below > 0 && !strings.HasSuffix(f.lines[below-1], "\n") {
		f.lines[below-1] += f.eol
	}
	f.lines = slices.Insert(f.lines, below, strings.Join(lines, f.eol)+f.eol)
}

// openFlow adds an element just inside the opening bracket.
func (f *file) openFlow(collection *yaml.Node, element string) {
	if len(collection.Content) > 0 {
		element += ", "
	}
	line := []rune(f.lines[collection.Line-1])
	at := min(collection.Column, len(line))
	f.lines[collection.Line-1] = string(line[:at]) + element + string(line[at:])
}

func field(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	pairs := cmp.Or(mapping, new(yaml.Node)).Content
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i].Value == name {
			return pairs[i], pairs[i+1]
		}
	}
	return nil, nil
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func indent(width int, lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			indented[i] = strings.Repeat(" ", width) + line
		}
	}
	return indented
}
