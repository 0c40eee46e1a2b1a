package markdownlint

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// switches says which rules are on at each line of one file, after its
// <!-- markdownlint-… --> comments.
type switches struct {
	settings []setting
	// changes are in the order of their lines, starting at line 0.
	changes []change
	// off holds the rules that are off for a single line.
	off map[int]ruleSet
	// ever holds the rules that are on anywhere, or would be without the comments.
	ever ruleSet
}

type change struct {
	line int
	on   ruleSet
}

// directive is one comment.
type directive struct {
	line              int
	action, arguments string
}

func (s *switches) at(line int) ruleSet {
	next := sort.Search(len(s.changes), func(i int) bool { return s.changes[i].line > line })
	return s.changes[next-1].on &^ s.off[line]
}

func readSwitches(pass *checks.Pass, d *document, f *folder) *switches {
	var directives []directive
	if !f.noInline {
		directives = slices.DeleteFunc(readDirectives(d), func(comment directive) bool {
			return !strings.HasPrefix(comment.action, "enable") && !pass.Honors(d.Name, comment.line)
		})
	}
	s := &switches{settings: configure(pass, d, f, directives), off: map[int]ruleSet{}}
	var configured ruleSet
	for index, setting := range s.settings {
		if setting.enabled {
			configured |= 1 << index
		}
	}
	on := configured
	for _, comment := range directives {
		switch comment.action {
		case "enable-file":
			on |= comment.rules(configured)
		case "disable-file":
			on &^= comment.rules(everyRule)
		}
	}
	s.follow(on, configured, directives)
	return s
}

// follow records the changes. An enable that names no rule ends a disable: it
// brings back the configured rules, not those that the project has turned off.
func (s *switches) follow(on, configured ruleSet, directives []directive) {
	captured := on
	s.changes, s.ever = []change{{0, on}}, on|configured
	for _, comment := range directives {
		switch comment.action {
		case "enable":
			on |= comment.rules(configured)
		case "disable":
			on &^= comment.rules(everyRule)
		case "capture":
			captured = on
		case "restore":
			on = captured
		case "disable-line":
			s.off[comment.line] |= comment.rules(everyRule)
		case "disable-next-line":
			s.off[comment.line+1] |= comment.rules(everyRule)
		}
		s.changes, s.ever = append(s.changes, change{comment.line, on}), s.ever|on
	}
}

// configure applies the file's configure-file comments.
func configure(pass *checks.Pass, d *document, f *folder, directives []directive) []setting {
	var own config
	for _, comment := range directives {
		if comment.action != "configure-file" {
			continue
		}
		parsed, err := parseConfig([]byte(comment.arguments))
		if err != nil {
			pass.Report(checks.Finding{
				Severity: checks.Warning, File: d.Name, Line: comment.line,
				Message: "the markdownlint-configure-file comment is ignored: " + err.Error(),
				Help:    `write JSON or YAML in it, such as {"MD013": false}`,
			})
		}
		own = append(own, parsed...)
	}
	if own == nil {
		return f.settings
	}
	return f.config.with(own).settings(f.config == nil)
}

// readDirectives finds the comments, except those that code shows as examples.
func readDirectives(d *document) []directive {
	const prefix = "markdownlint-"
	var found []directive
	for at := d.BodyStart(); ; {
		before, rest, opened := bytes.Cut(d.Source[at:], []byte("<!--"))
		if !opened {
			return found
		}
		line := d.LineAt(at + len(before))
		at = len(d.Source) - len(rest)
		rest = bytes.TrimLeft(rest, " \t\r\n")
		if !bytes.EqualFold(rest[:min(len(rest), len(prefix))], []byte(prefix)) || d.is(line, inCode) {
			continue
		}
		text, rest, closed := bytes.Cut(rest[len(prefix):], []byte("-->"))
		if !closed {
			return found
		}
		at = len(d.Source) - len(rest)
		end := bytes.IndexAny(append(text[:len(text):len(text)], ' '), " \t\r\n")
		found = append(found, directive{line, strings.ToLower(string(text[:end])), string(text[end:])})
	}
}

// rules returns the rules that the comment names, or fallback if it names none.
func (c directive) rules(fallback ruleSet) ruleSet {
	names := strings.FieldsFunc(c.arguments, func(r rune) bool { return r <= ' ' || r == ',' })
	if len(names) == 0 {
		return fallback
	}
	var set ruleSet
	for _, name := range names {
		set |= named(name)
	}
	return set
}

var directiveStart = lazy.Regexp(`<!--\s*(?i:markdownlint)-`)

// comments is [checks.Check.Comments]. A comment's text says how far it reaches,
// so that taking away the enable that ends it counts as a new comment.
func comments(name string, content []byte) []checks.Comment {
	if !page.IsMarkdown(name) || !directiveStart.Get().Match(content) {
		return nil
	}
	p := page.New(name, content)
	parsed, err := p.Markdown()
	if err != nil {
		return nil // Such a page fails the check, whatever its comments.
	}
	directives := readDirectives(newDocument(p, parsed, publisher{}))
	var found []checks.Comment
	var ended ruleSet
	for _, comment := range slices.Backward(directives) {
		text := strings.Join(strings.Fields("markdownlint-"+comment.action+" "+comment.arguments), " ")
		switch comment.action {
		case "enable":
			ended |= comment.rules(everyRule)
		case "restore":
			ended = everyRule
		case "capture": // A restore brings back whatever is off here.
			if len(directives) > 0 && directives[0].line < comment.line {
				found = append(found, checks.Comment{Line: comment.line, Text: text})
			}
		case "disable":
			if comment.rules(everyRule)&^ended != 0 {
				text += ", to the end of the file"
			}
			fallthrough
		case "disable-line", "disable-next-line", "disable-file", "configure-file":
			found = append(found, checks.Comment{Line: comment.line, Text: text})
		}
	}
	slices.Reverse(found)
	return found
}
