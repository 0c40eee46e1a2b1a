package page

import (
	"fmt"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// Limits on YAML, whose parser takes quadratic time in depth and in keys.
const (
	maxYAMLDepth = 100
	maxYAMLKeys  = 10_000
	// maxYAMLValues counts a value once for each alias that leads to it.
	maxYAMLValues = 100_000
)

// yamlShapeLimit names the limit that the tokens are past, if any.
func yamlShapeLimit(tokens token.Tokens) string {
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
		case keys > maxYAMLKeys:
			return fmt.Sprintf("the front matter has more than the limit of %d keys", maxYAMLKeys)
		}
	}
	return ""
}

// aliasCounter counts values as if aliases were expanded, without doing so.
type aliasCounter struct {
	values  int
	anchors map[string]int
}

func (c *aliasCounter) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.AnchorNode:
		before := c.values
		ast.Walk(c, node.Value)
		c.anchors[node.Name.GetToken().Value] = c.values - before
		return nil
	case *ast.AliasNode:
		c.values = min(c.values+c.anchors[node.Value.GetToken().Value], maxYAMLValues+1)
		return nil
	}
	c.values++
	return c
}

// yamlAliasLimit names the limit that a document is past, if any.
func yamlAliasLimit(body ast.Node) string {
	counter := &aliasCounter{anchors: map[string]int{}}
	if ast.Walk(counter, body); counter.values > maxYAMLValues {
		return fmt.Sprintf("the front matter has more than the limit of %d values once aliases are expanded", maxYAMLValues)
	}
	return ""
}
