package schedule

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks/internal/loosedate"
)

// maxCalendarValues counts values once per use, so it also bounds aliases.
const maxCalendarValues = 1_000_000

// yamlRows reads entries at any depth: maps with a date key, page: date pairs,
// and date: page pairs.
func yamlRows(content []byte) ([]row, error) {
	var w yamlWalk
	for documents := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		w.visit(&document, "", 0)
	}
	switch {
	case w.values > maxCalendarValues:
		return nil, fmt.Errorf("more than %d values once aliases are expanded", maxCalendarValues)
	case len(w.rows) == 0:
		return nil, errors.New("no entries found; write lines such as content/a.md: 2026-01-31")
	}
	return w.rows, nil
}

type yamlWalk struct {
	rows   []row
	values int
}

func target(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// visit reads a node that stands under the given key.
func (w *yamlWalk) visit(node *yaml.Node, key string, depth int) {
	const maxDepth = 100
	if w.values += 1 + len(target(node).Content); depth > maxDepth {
		w.values += maxCalendarValues // Only an alias within its own anchor goes this deep.
	}
	line, node := node.Line, target(node)
	switch {
	case w.values > maxCalendarValues:
	case node.Kind == yaml.ScalarNode && isDate(key):
		w.rows = append(w.rows, newRow(line, []role{dateRole, pageOrTitleRole}, []string{key, node.Value}))
	case node.Kind == yaml.ScalarNode && key != "":
		w.rows = append(w.rows, newRow(line, []role{pageOrTitleRole, dateRole}, []string{key, node.Value}))
	case node.Kind != yaml.MappingNode:
		for _, item := range node.Content {
			w.visit(item, key, depth+1)
		}
	case !w.entry(node, key):
		for pair := range slices.Chunk(node.Content, 2) {
			w.visit(pair[1], pair[0].Value, depth+1)
		}
	}
}

// entry reads a map as one row, if it is one. Its key supplies what it lacks.
func (w *yamlWalk) entry(node *yaml.Node, key string) bool {
	var roles []role
	var cells []string
	line := node.Line
	for pair := range slices.Chunk(node.Content, 2) {
		if value := target(pair[1]); value.Kind == yaml.ScalarNode {
			role := roleOf(pair[0].Value)
			if role >= vagueDateRole {
				line = pair[0].Line
			}
			roles, cells = append(roles, role), append(cells, value.Value)
		}
	}
	r := newRow(line, roles, cells)
	named := len(r.pages)+len(r.titles) > 0
	switch {
	case r.date == "" && named && isDate(key):
		r.date = key
	case r.date == "", !named && key == "":
		return false
	case len(r.pages) == 0:
		r.pages = []string{key}
	}
	w.rows = append(w.rows, r)
	return true
}

func isDate(text string) bool {
	_, err := loosedate.Parse(text, "", time.UTC)
	return !errors.Is(err, loosedate.ErrNotADate)
}
