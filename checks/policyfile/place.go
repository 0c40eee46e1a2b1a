package policyfile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/regocheck"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/policy"
)

// clue is a value or a key of a document that a violation names.
type clue struct {
	text string
	// quoted says that the message sets it apart, or that it is the violation's value.
	quoted bool
	// key is the key that holds the value, and is empty if the clue is a key.
	key   string
	depth int
	// within is the document's part of the file.
	within page.Span
}

// compare orders clues by how likely they are the thing at fault. What merely
// names a document, such as its kind, lies near the top.
func (c clue) compare(other clue) int {
	rank := func(c clue) []int {
		return []int{number(c.text != ""), number(c.quoted), number(c.key != ""), c.depth, len(c.text)}
	}
	return slices.Compare(rank(c), rank(other))
}

func number(flag bool) int {
	if flag {
		return 1
	}
	return 0
}

// place puts a finding in the file: at the policy's line, else at the value that
// it names, else at the start of its document if the file has several.
func (f *file) place(finding checks.Finding, v policy.Violation, documents ...document) checks.Finding {
	finding.File, finding.Key = f.name, finding.Rule+" "+finding.Message
	if finding.Line > 0 || len(documents) == 0 {
		return finding
	}
	if best := f.evidence(v, documents); best.text != "" {
		finding.Line = f.lineOf(best)
	} else if len(f.documents) > 1 && len(documents) == 1 {
		finding.Line = f.lineAt(documents[0].span.Start)
	}
	return finding
}

// evidence returns the best clue in the documents, or one without text.
func (f *file) evidence(v policy.Violation, documents []document) clue {
	message := v.Message
	if value, given := scalar(v.Fields["value"]); given {
		message += ` "` + value + `"`
	}
	var best clue
	for _, d := range documents {
		for _, c := range cluesIn(d.value, message) {
			if c.within = d.span; c.compare(best) > 0 && f.lineOf(c) > 0 {
				best = c
			}
		}
	}
	if best.text == "" && f.format == "markdown" { // A phrase of the body is no value of its own.
		for i, part := range strings.FieldsFunc(" "+message, func(r rune) bool { return r == '"' || r == '`' }) {
			if c := (clue{text: part, within: page.Span{End: len(f.text)}}); i%2 == 1 && f.lineOf(c) > 0 {
				return c
			}
		}
	}
	return best
}

// cluesIn returns the values and keys that a message names, each where it is least deep.
func cluesIn(root any, message string) []clue {
	type entry struct {
		key   string
		value any
	}
	var found []clue
	seen := map[string]bool{}
	note := func(text, key string, depth int) {
		at := regocheck.Mention(message, text)
		if at < 0 || seen[text] {
			return
		}
		seen[text] = true
		quoted := at > 0 && strings.ContainsAny(message[at-1:at], "\"'`")
		if quoted || len(text) > 1 {
			found = append(found, clue{text: text, quoted: quoted, key: key, depth: depth})
		}
	}
	for level, depth := []entry{{"", root}}, 0; len(level) > 0; depth++ {
		var below []entry
		for _, e := range level {
			switch value := e.value.(type) {
			case map[string]any:
				for _, key := range slices.Sorted(maps.Keys(value)) {
					note(key, "", depth)
					below = append(below, entry{key, value[key]})
				}
			case []any:
				for _, item := range value {
					below = append(below, entry{e.key, item})
				}
			default:
				if text, ok := scalar(value); ok {
					note(text, cmp.Or(e.key, " "), depth)
				}
			}
		}
		level = below
	}
	return found
}

func scalar(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case interface{ String() string }:
		return value.String(), true
	}
	return "", false
}

// lineOf returns the first line that holds a clue together with its key, else
// the first that holds it outside a comment, or 0.
func (f *file) lineOf(c clue) int {
	first, at := -1, c.within.Start
	for line := range strings.Lines(f.text[c.within.Start:c.within.End]) {
		trimmed := strings.TrimSpace(line)
		isComment := f.format != "markdown" && (strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "//"))
		if !isComment && regocheck.Mention(line, c.text) >= 0 {
			if regocheck.Mention(line, c.key) >= 0 && c.key != " " {
				return f.lineAt(at)
			}
			if first < 0 {
				first = at
			}
		}
		at += len(line)
	}
	if first < 0 {
		return 0
	}
	return f.lineAt(first)
}
