package runner

import (
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
)

// maxText bounds a message, a help text or a reason.
const maxText = 8 << 10

type piecesKey string

// makeSafe applies [safeFinding] to each finding. The cost is in searching a file, so files are shared out.
func makeSafe(tree *checks.Tree, findings []checks.Finding) {
	byFile := map[string][]int{}
	for i, finding := range findings {
		byFile[finding.File] = append(byFile[finding.File], i)
	}
	groups := slices.Collect(maps.Values(byFile))
	parallel.For(len(groups), func(group int) {
		for _, i := range groups[group] {
			findings[i] = safeFinding(tree, findings[i])
		}
	})
}

// safeFinding hides credentials, and what an excerpt of the file shows of one.
func safeFinding(tree *checks.Tree, finding checks.Finding) checks.Finding {
	pieces, _ := checks.Shared(tree, piecesKey(finding.File), func() (secret.Pieces, error) {
		content, err := tree.ReadFile(finding.File) // What cannot be read was not quoted.
		return secret.PiecesOf(string(content)), err
	})
	finding.Quotes = quotesLine(tree, finding)
	for _, field := range []*string{&finding.Message, &finding.Help, &finding.Rule} {
		*field = text.Clip(pieces.Redact(*field), maxText)
	}
	leaks := func(edit checks.Edit) bool { return pieces.Redact(edit.Text) != edit.Text }
	if fix := finding.Fix; fix != nil && (len(fix.Edits) == 0 || slices.ContainsFunc(fix.Edits, leaks)) {
		finding.Fix = nil
	} else if fix != nil {
		finding.Fix = &checks.Fix{Text: text.Clip(pieces.Redact(fix.Text), maxText), Edits: fix.Edits}
	}
	finding.Key, finding.New = "", false // They have served, and a key may be a URL with a credential.
	return finding
}

// quotesLine reports whether a message repeats the line that it is about, as a program's
// output may. One that names no line is compared with all.
func quotesLine(tree *checks.Tree, finding checks.Finding) bool {
	const shortest = 12 // A shorter line is a word or a bracket.
	lines := []string{sourceLine(tree, finding.File, finding.Line)}
	if finding.Line == 0 || strings.Contains(finding.Message, "\n") {
		lines = sourceLines(tree, finding.File)
	}
	return slices.ContainsFunc(lines, func(line string) bool {
		line = strings.TrimSpace(line)
		return len(line) >= shortest && strings.Contains(finding.Message, line)
	})
}

func safe(s string) string { return text.Clip(secret.Redact(s), maxText) }
