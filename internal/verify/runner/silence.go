package runner

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

const ignoreMark = "gatepost:ignore"

// silence removes the findings that a comment names: one at the end of their
// line, or alone on the line above.
func (o *outcome) silence(tree *checks.Tree) {
	marked := map[string]bool{}
	kept := slices.DeleteFunc(o.Findings, func(finding checks.Finding) bool {
		hasMark, known := marked[finding.File]
		if !known {
			content, _ := tree.ReadFile(finding.File) // What cannot be read silences nothing.
			hasMark = bytes.Contains(content, []byte(ignoreMark))
			marked[finding.File] = hasMark
		}
		if !hasMark {
			return false
		}
		if named, _ := ignores(sourceLine(tree, finding.File, finding.Line), finding); named {
			return true
		}
		named, alone := ignores(sourceLine(tree, finding.File, finding.Line-1), finding)
		return named && alone
	})
	o.silenced, o.Findings = len(o.Findings)-len(kept), kept
}

// ignores reports whether a line holds a comment that names the finding's
// check or rule, and whether nothing stands before that comment.
func ignores(line string, finding checks.Finding) (named, alone bool) {
	before, after, found := strings.Cut(line, ignoreMark)
	if !found || strings.TrimLeft(after, " \t") == after {
		return false, false
	}
	before = strings.TrimSpace(before)
	for _, opener := range []string{"<!--", "{{/*", "/*", "//", "#", "--", ";"} {
		code, isComment := strings.CutSuffix(before, opener)
		if !isComment {
			continue
		}
		// The names are joined by commas; what follows them is the reason.
		for entry := range strings.SplitSeq(after, ",") {
			name, reason, _ := strings.Cut(strings.TrimSpace(entry), " ")
			name = strings.TrimRight(name, "->*/}:")
			if name != "" && (strings.EqualFold(name, finding.Check) || strings.EqualFold(name, finding.Rule)) {
				return true, strings.Trim(code, " \t>\ufeff") == ""
			}
			if reason != "" {
				break
			}
		}
		break
	}
	return false, false
}

type linesKey string

// sourceLine returns a line of a file, or nothing if there is no such line.
func sourceLine(tree *checks.Tree, name string, number int) string {
	lines, _ := checks.Shared(tree, linesKey(name), func() ([]string, error) {
		content, err := tree.ReadFile(name)
		return strings.Split(string(content), "\n"), err
	})
	if number < 1 || number > len(lines) {
		return ""
	}
	return strings.TrimSuffix(lines[number-1], "\r")
}
