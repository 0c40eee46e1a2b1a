// Package exceptions adds entries to before_tool.allow in a gatepost.yaml. It
// only inserts text, so comments, layout and line endings stay as they were.
package exceptions

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// ErrLayout says that the file is valid but written in a way that [Add] cannot extend.
var ErrLayout = errors.New("before_tool.allow is written in a way that gatepost cannot add to")

// Add returns the content with the exceptions at the head of the list. The
// result is parsed again, and must differ by nothing else.
func Add(content []byte, added []config.Exception, catalog []*checks.Check) ([]byte, error) {
	before, err := config.Parse(project.ConfigFile, content, catalog)
	if err != nil {
		return nil, err
	}
	body, hasBOM := strings.CutPrefix(string(content), bom)
	var document yaml.Node
	// YAML counts more kinds of line break than the edit does.
	oddBreaks := strings.ContainsAny(strings.ReplaceAll(body, "\r\n", ""), "\r\u0085\u2028\u2029")
	if oddBreaks || !utf8.ValidString(body) || yaml.Unmarshal([]byte(body), &document) != nil {
		return nil, ErrLayout
	}
	f := file{lines: slices.Collect(strings.Lines(body)), eol: "\n", added: added}
	if strings.Contains(body, "\r\n") {
		f.eol = "\r\n"
	}
	f.extend(&document)
	edited := []byte(strings.Join(f.lines, ""))
	if hasBOM {
		edited = append([]byte(bom), edited...)
	}
	before.BeforeTool.Allow = slices.Concat(added, before.BeforeTool.Allow)
	if after, _ := config.Parse(project.ConfigFile, edited, catalog); after == nil || !reflect.DeepEqual(after.BeforeTool, before.BeforeTool) {
		return nil, ErrLayout
	}
	return edited, nil
}

const bom = "\ufeff"

// Block returns the exceptions as the lines of a YAML list.
func Block(list []config.Exception) []string {
	return strings.Split(encode(list, 0), "\n")
}

// encode writes a value in the block or the flow style.
func encode(value any, style yaml.Style) string {
	var node yaml.Node
	var out bytes.Buffer
	_ = node.Encode(value) // Strings always encode.
	node.Style = style
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(&node)
	return strings.TrimSuffix(out.String(), "\n")
}

// file is the text being edited. Lines and columns count from 1, as in a node.
type file struct {
	lines []string
	eol   string
	added []config.Exception
}

func (f *file) extend(document *yaml.Node) {
	root := new(yaml.Node)
	if len(document.Content) > 0 {
		root = document.Content[0]
	}
	items := Block(f.added)
	allow := append([]string{"allow:"}, indent(2, items)...)
	flowList := encode(f.added, yaml.FlowStyle)
	sectionKey, section := field(root, "before_tool")
	key, list := field(section, "allow")
	switch {
	case section == nil && isFlow(root):
		f.openFlow(root, "before_tool: {allow: "+flowList+"}")
	case section == nil:
		block := append([]string{"before_tool:"}, indent(2, allow)...)
		if len(f.lines) > 0 && strings.TrimSpace(f.lines[len(f.lines)-1]) != "" {
			block = append([]string{""}, block...)
		}
		f.insert(len(f.lines), indent(max(0, root.Column-1), block))
	case list == nil && isFlow(section):
		f.openFlow(section, "allow: "+flowList)
	case list == nil && section.Kind == yaml.MappingNode:
		f.insert(sectionKey.Line, indent(section.Column-1, allow))
	case list == nil:
		f.insert(sectionKey.Line, indent(sectionKey.Column+1, allow))
	case list.Kind == yaml.SequenceNode && isFlow(list):
		f.openFlow(list, flowList[1:len(flowList)-1])
	case list.Kind == yaml.SequenceNode:
		f.insert(key.Line, indent(list.Column-1, items))
	case list.Kind == yaml.MappingNode:
		f.insert(key.Line, indent(f.makeItem(key, list), items))
	default:
		f.insert(key.Line, indent(key.Column+1, items))
	}
}

// makeItem turns an exception that stands for a list of one into a list item,
// and returns the item's indentation.
func (f *file) makeItem(key, only *yaml.Node) int {
	if only.Line == key.Line {
		line := []rune(f.lines[key.Line-1])
		f.lines[key.Line-1] = strings.TrimRight(string(line[:only.Column-1]), " ") + f.eol
		f.insert(key.Line, indent(key.Column+1, []string{"- " + strings.TrimRight(string(line[only.Column-1:]), "\r\n")}))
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
