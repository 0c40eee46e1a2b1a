package diffclean

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

// The outer markers of a conflict. Those between them also serve as a heading's
// underline and a table's row.
const (
	opening = "<<<<<<<"
	closing = ">>>>>>>"
)

// reportConflicts reports each conflict once, at the first marker that is left of it.
func reportConflicts(pass *checks.Pass, file *page.Page) {
	var fenced map[int]bool
	open, number := false, 0
	for line := range bytes.Lines(file.Source) {
		number++
		line = bytes.TrimRight(line, " \t\r\n")
		marker := markerOf(line)
		if marker == "" {
			continue
		}
		first := marker == opening || !open
		if open = marker != closing; !first {
			continue
		}
		finding := checks.Finding{
			File: file.Name, Line: number, Column: 1, Rule: "conflict",
			Message: fmt.Sprintf("%q marks an unresolved merge conflict", line),
			Help:    "keep the right side and delete the markers",
		}
		if fenced == nil {
			fenced = fencedLines(file)
		}
		if fenced[number] {
			finding.Severity = checks.Warning
			finding.Message = fmt.Sprintf("%q marks a merge conflict, unless this code block is an example of one",
				line)
		}
		pass.Report(finding)
	}
}

// markerOf returns the marker that a line is. Git puts a label after each, and
// without one, a run of > may be a quotation.
func markerOf(line []byte) string {
	for _, marker := range [...]string{opening, closing} {
		label, ok := bytes.CutPrefix(line, []byte(marker))
		if ok && (len(label) == 0 && marker == opening || len(label) > 1 && label[0] == ' ') {
			return marker
		}
	}
	return ""
}

// fencedLines returns the numbers of the lines inside a Markdown file's code fences.
func fencedLines(file *page.Page) map[int]bool {
	lines := map[int]bool{}
	if !page.IsMarkdown(file.Name) {
		return lines
	}
	document, err := file.Markdown()
	if err != nil {
		return lines // Its markers are then all errors.
	}
	_ = ast.Walk(document.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Kind() == ast.KindFencedCodeBlock {
			for i := range node.Lines().Len() {
				lines[file.LineAt(node.Lines().At(i).Start)] = true
			}
		}
		return ast.WalkContinue, nil
	})
	return lines
}
