package page

import (
	"fmt"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// Limits on YAML, whose parser takes quadratic time in depth and in empty values.
const (
	maxYAMLDepth = 100
	// maxYAMLValues counts a value once for each alias that leads to it.
	maxYAMLValues = 100_000
)

// yamlShapeLimit names the limit that the tokens are past, if any.
func yamlShapeLimit(tokens token.Tokens) string {
	if len(tokens) > maxYAMLValues {
		return fmt.Sprintf("the front matter has more than the limit of %d values and marks", maxYAMLValues)
	}
	keys, brackets := 0, 0
	var columns []int
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.MappingValueType, token.SequenceEntryType, token.MappingKeyType:
			column := t.Position.Column
			if t.Type == token.MappingValueType && t.Prev != nil {
				keys, column = keys+1, t.Prev.Position.Column
			}
			for len(columns) > 0 && columns[len(columns)-1] >= column {
				columns = columns[:len(columns)-1]
			}
			if brackets == 0 {
				columns = append(columns, column)
			}
		}
		switch {
		case brackets+len(columns) > maxYAMLDepth:
			return fmt.Sprintf("the front matter is nested past the limit of %d levels", maxYAMLDepth)
		case keys > maxKeys:
			return tooManyKeys()
		}
	}
	return ""
}

// aliasCounter counts values as if aliases were expanded, without doing so.
type aliasCounter struct {
	values  int
	anchors map[string]int
	// dangling is an alias that stands before the end of its anchor.
	dangling *ast.AliasNode
}

func (c *aliasCounter) Visit(node ast.Node) ast.Visitor {
	if c.values > maxYAMLValues || c.dangling != nil {
		return nil
	}
	switch node := node.(type) {
	case *ast.AnchorNode:
		name, before := node.Name.GetToken().Value, c.values
		delete(c.anchors, name)
		ast.Walk(c, node.Value)
		c.anchors[name] = c.values - before
		return nil
	case *ast.AliasNode:
		size, defined := c.anchors[node.Value.GetToken().Value]
		if c.values += size; !defined {
			c.dangling = node
		}
		return nil
	}
	c.values++
	return c
}

// aliasFault refuses aliases that would expand without bound.
func (p *Page) aliasFault(data Span, body ast.Node) *Fault {
	counter := &aliasCounter{anchors: map[string]int{}}
	switch ast.Walk(counter, body); {
	case counter.dangling != nil:
		at := counter.dangling.GetToken().Position
		return &Fault{Syntax, p.Pos(p.offsetIn(data, at.Line, at.Column)),
			"a value that starts with * is an alias, and no anchor above has its name"}
	case counter.values > maxYAMLValues:
		message := fmt.Sprintf("the front matter has more than the limit of %d values once aliases are expanded",
			maxYAMLValues)
		return &Fault{PastLimit, p.Pos(data.Start), message}
	}
	return nil
}
