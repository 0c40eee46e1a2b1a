package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Set puts a value at path, making the objects on the way. An index one past the
// end of a list appends to it. A value of another kind on the way is an error,
// unless it is null.
func (d *Document) Set(path Path, value any) error {
	if d.Holds(path, value) {
		return nil
	}
	indent := strings.Repeat(d.indent, len(path))
	if existing := d.find(path); existing != nil {
		return d.encode(existing, value, indent)
	}
	parentPath, step := path[:len(path)-1], path[len(path)-1]
	key, inObject := step.(string)
	parent := d.find(parentPath)
	if parent == nil || decode(parent.Value) == nil {
		if inObject {
			return d.Set(parentPath, map[string]any{key: value})
		}
		return d.Set(parentPath, []any{value})
	}
	switch container := parent.Value.(type) {
	case *hujson.Object:
		if inObject {
			container.Members = append(container.Members, hujson.ObjectMember{
				Name: hujson.Value{Value: hujson.String(key)}, Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
			})
			return d.fillLast(parent, value, indent)
		}
	case *hujson.Array:
		if !inObject {
			container.Elements = append(container.Elements, hujson.Value{})
			return d.fillLast(parent, value, indent)
		}
	}
	if inObject {
		return fmt.Errorf("%s is not an object", parentPath)
	}
	return fmt.Errorf("%s is not a list", parentPath)
}

func (p Path) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]any(p)), "[]"), " ", ".")
}

// fillLast gives a container's new last item its value and a line of its own. A
// comment at the end of the container stays with the item that it follows.
func (d *Document) fillLast(container *hujson.Value, value any, indent string) error {
	c := childrenOf(container)
	added := c.items[len(c.items)-1]
	closing := d.newline + strings.TrimSuffix(indent, d.indent)
	comments := bytes.TrimRight(*c.end, " \t\r\n")
	if space := (*c.end)[len(comments):]; bytes.Contains(space, []byte("\n")) {
		closing = string(space)
	}
	if len(c.items) > 1 {
		previous := c.items[len(c.items)-2]
		if sibling, ownLine := indentOf(*previous.before); ownLine {
			indent = sibling
		}
		if previous.value.AfterExtra != nil {
			added.value.AfterExtra = hujson.Extra{} // The container keeps its trailing comma.
		}
	}
	*added.before, *c.end = hujson.Extra(string(comments)+d.newline+indent), hujson.Extra(closing)
	return d.encode(added.value, value, indent)
}

func (d *Document) encode(into *hujson.Value, value any, indent string) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, d.indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	parsed, err := hujson.Parse(bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(d.newline)))
	into.Value = parsed.Value
	return err
}

// Remove takes away the value at path, if there is one, and keeps the comments
// before it. Containers that this leaves with nothing in them go too.
func (d *Document) Remove(path Path) {
	if len(path) == 0 || d.find(path) == nil {
		return
	}
	parentPath := path[:len(path)-1]
	parent := d.find(parentPath)
	c, i := childrenOf(parent), indexOf(parent, path[len(path)-1])
	next := c.end
	switch {
	case i+1 < len(c.items):
		next = c.items[i+1].before
	case i > 0 && c.items[i].value.AfterExtra == nil:
		previous := c.items[i-1].value // It becomes the last, with no comma after it.
		*c.items[i].before = slices.Concat(previous.AfterExtra, *c.items[i].before)
		previous.AfterExtra = nil
	case i > 0 && c.items[i-1].value.AfterExtra == nil:
		c.items[i-1].value.AfterExtra = hujson.Extra{} // It takes over the trailing comma.
	}
	if comments := bytes.TrimRight(*c.items[i].before, " \t\r\n"); len(comments) > 0 {
		if !bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) {
			comments = append(slices.Clip(comments), d.newline...)
		}
		*next = slices.Concat(comments, *next)
	}
	c.remove(i)
	if len(c.items) == 1 && len(bytes.TrimSpace(*c.end)) == 0 {
		*c.end = nil
		d.Remove(parentPath)
	}
}

// children is the one view of objects and lists that editing needs.
type children struct {
	items []child
	// end is the space and comments before the closing bracket.
	end    *hujson.Extra
	remove func(int)
}

type child struct {
	before *hujson.Extra
	value  *hujson.Value
}

func childrenOf(container *hujson.Value) (c children) {
	switch value := container.Value.(type) {
	case *hujson.Object:
		for i := range value.Members {
			c.items = append(c.items, child{&value.Members[i].Name.BeforeExtra, &value.Members[i].Value})
		}
		c.end, c.remove = &value.AfterExtra, func(i int) { value.Members = slices.Delete(value.Members, i, i+1) }
	case *hujson.Array:
		for i := range value.Elements {
			c.items = append(c.items, child{&value.Elements[i].BeforeExtra, &value.Elements[i]})
		}
		c.end, c.remove = &value.AfterExtra, func(i int) { value.Elements = slices.Delete(value.Elements, i, i+1) }
	}
	return c
}

// indentOf returns the indentation that ends the space before an item, if the
// item starts a line.
func indentOf(space []byte) (indent string, ownLine bool) {
	at := bytes.LastIndexByte(space, '\n')
	return string(space[at+1:]), at >= 0 && len(bytes.TrimSpace(space[at+1:])) == 0
}
