package markdownlint

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

// rule is one of markdownlint's rules.
type rule struct {
	id string
	// names and tags are separated by spaces.
	names, tags string
	// harm is the severity without a configuration. Empty turns the rule off.
	harm checks.Severity
	help string
	run  func(*linter)

	index int
}

var rules = sync.OnceValue(func() []*rule {
	all := slices.Concat(
		outlineRules(), headingRules(), listRules(), spacingRules(), lineRules(), quoteRules(),
		codeRules(), emphasisRules(), linkRules(), referenceRules(), tableRules(), textRules(),
	)
	slices.SortFunc(all, func(a, b *rule) int { return cmp.Compare(a.id, b.id) })
	for index, r := range all {
		r.index = index
	}
	return all
})

// ruleSet has a bit for each rule's index.
type ruleSet uint64

const everyRule = ^ruleSet(0)

func (s ruleSet) has(index int) bool { return s&(1<<index) != 0 }

var rulesByName = sync.OnceValue(func() map[string]ruleSet {
	byName := map[string]ruleSet{}
	for _, r := range rules() {
		for name := range strings.FieldsSeq(strings.ToLower(r.id + " " + r.names + " " + r.tags)) {
			byName[name] |= 1 << r.index
		}
	}
	return byName
})

// named returns the rules with an id, an alias or a tag.
func named(name string) ruleSet { return rulesByName()[strings.ToLower(name)] }

// linter is one rule at work on one document.
type linter struct {
	*document
	setting

	rule     *rule
	pass     *checks.Pass
	switches *switches

	reported, silenced int
}

// maxFindings bounds what one rule reports in one file.
const maxFindings = 1000

// reportf records a fault at an offset.
func (l *linter) reportf(offset int, format string, args ...any) {
	l.report(offset, checks.Finding{Message: fmt.Sprintf(format, args...)})
}

// report fills in what a finding leaves empty. Where a comment turns the rule
// off, the finding counts as silenced.
func (l *linter) report(offset int, finding checks.Finding, edits ...edit) {
	at := l.Pos(offset)
	on := l.switches.at(at.Line).has(l.rule.index)
	if !on && (!l.enabled || l.silenced >= maxFindings) || l.isOpaque(at.Offset) {
		return
	}
	if on && l.reported >= maxFindings {
		l.pass.Incomplete(fmt.Sprintf("%s breaks %s more than %d times; the rest is not listed", l.Name, l.rule.id,
			maxFindings))
		return
	}
	finding.File, finding.Line, finding.Column, finding.Rule = l.Name, at.Line, at.Column, l.rule.id
	finding.Severity, finding.Help = cmp.Or(finding.Severity, l.severity), cmp.Or(finding.Help, l.rule.help)
	line := l.Line(at.Line)
	finding.Key = l.rule.id + " " +
		cmp.Or(l.excerpt(page.Span{Start: min(at.Offset, line.End), End: line.End}), l.excerpt(line))
	if !on {
		l.silenced++
		l.pass.Silence(finding)
		return
	}
	l.reported++
	finding.Fix = l.fix(finding.Help, edits)
	l.pass.Report(finding)
}

// excerpt returns the source within a span, short and on one line.
func (d *document) excerpt(span page.Span) string {
	const maxBytes = 60
	text := d.Source[span.Start:max(span.Start, min(span.End, span.Start+maxBytes))]
	short := strings.ToValidUTF8(string(bytes.Join(bytes.Fields(text), []byte(" "))), "")
	if span.End-span.Start > maxBytes {
		short += "…"
	}
	return short
}

// lineText returns an excerpt of a line.
func (d *document) lineText(number int) string { return d.excerpt(d.Line(number)) }

// consistent tracks the style parameter of the rules that can also take their
// style from the first use in a file.
type consistent struct{ want string }

func (l *linter) style() *consistent {
	want, _ := l.params["style"].(string)
	return &consistent{cmp.Or(want, "consistent")}
}

// differs reports whether a use breaks the style.
func (c *consistent) differs(found string) bool {
	if c.want == "consistent" {
		c.want = found
	}
	return found != c.want
}
