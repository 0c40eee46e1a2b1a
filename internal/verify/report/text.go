package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Terminal styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

// How many characters of a long source line are shown on each side of the marker.
const before, after = 60, 40

func (o Options) paint(style, s string) string {
	if !o.Color {
		return s
	}
	return "\x1b[" + style + "m" + s + "\x1b[0m"
}

func writeText(w io.Writer, result runner.Result, opts Options) {
	var file string
	var lines []string
	for _, fixed := range result.Fixed {
		PrintLine(w, fixLine(fixed))
	}
	// Many older faults would bury the new ones.
	const maxOlder = 20
	shown := slices.DeleteFunc(slices.Clone(result.Findings), runner.IsOlder)
	older := len(result.Findings) - len(shown)
	if older <= maxOlder {
		shown = result.Findings
	}
	for _, finding := range shown {
		PrintLine(w, opts.line(finding))
		if !opts.Excerpts || finding.Line <= 0 {
			continue
		}
		if finding.File != file {
			content, _ := opts.Source(finding.File) // The finding stands without its line.
			file, lines = finding.File, strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n")
		}
		if finding.Line <= len(lines) {
			opts.excerpt(w, finding, strings.TrimSuffix(lines[finding.Line-1], "\r"))
		}
	}
	if older > maxOlder {
		fmt.Fprintln(w, opts.paint(faint, count(older, "older fault")+" not shown; --format json lists all"))
	}
	writeNotes(w, result, opts)
	for _, line := range unapprovedLines(result) {
		PrintLine(w, line)
	}
	for _, check := range result.Checks {
		if check.Reason != "" {
			PrintLine(w, indented(explanation(check)))
		}
	}
	style := yellow
	switch result.Status {
	case runner.Verified:
		style = green
	case runner.Failed, runner.Errored:
		style = red
	}
	fmt.Fprintln(w, opts.paint(style, Summary(result)))
}

// PrintLine prints text so that a CI log cannot take it for a command. GitHub's
// runner obeys :: at the start of a line, even after blanks, and ##[ anywhere.
func PrintLine(w io.Writer, line string) {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = "| " + line
	}
	fmt.Fprintln(w, strings.ReplaceAll(line, "##[", `##\[`))
}

func writeNotes(w io.Writer, result runner.Result, opts Options) {
	const maxNotes = 10
	var notes []checks.Note
	for _, check := range result.Checks {
		notes = append(notes, check.Notes...)
	}
	for _, note := range notes[:min(len(notes), maxNotes)] {
		PrintLine(w, opts.paint(faint, text.Line(note.File+": note: "+note.Text)))
	}
	if left := len(notes) - maxNotes; left > 0 {
		fmt.Fprintln(w, opts.paint(faint, count(left, "more note")+"; --format json lists all"))
	}
}

// line is a finding as compilers print one. Further lines of a message follow, indented.
func (o Options) line(finding checks.Finding) string {
	var out strings.Builder
	if finding.File != "" {
		out.WriteString(o.paint(bold, text.Line(Position(finding))+":") + " ")
	}
	if finding.Severity == checks.Warning {
		out.WriteString(o.paint(yellow, "warning:") + " ")
	}
	first, rest, more := strings.Cut(indented(advice(finding)), "\n")
	out.WriteString(first + " " + o.paint(faint, "["+text.Line(ruleID(finding))+"]"))
	if more {
		out.WriteString("\n" + rest)
	}
	return out.String()
}

// indented escapes text and marks its further lines, so that none of them can
// pass for a finding or a summary.
func indented(s string) string {
	return strings.ReplaceAll(text.Terminal(strings.TrimRight(s, "\r\n")), "\n", "\n  | ")
}

// excerpt prints the source line of a finding, with a marker under its column.
func (o Options) excerpt(w io.Writer, finding checks.Finding, line string) {
	if strings.TrimSpace(line) == "" {
		return
	}
	whole, characters := []rune(secret.Redact(line)), []rune(line)
	head := []rune(secret.Redact(string(characters[:min(max(finding.Column-1, 0), len(characters))])))
	at := min(len(head), len(whole))
	left, right := string(whole[max(at-before, 0):at]), string(whole[at:min(max(at, before)+after, len(whole))])
	if at > before {
		left = "…" + left
	}
	if max(at, before)+after < len(whole) {
		right += "…"
	}
	number := strconv.Itoa(finding.Line)
	fmt.Fprintf(w, "  %s %s\n", o.paint(faint, number+" |"), text.Line(left)+text.Line(right))
	if finding.Column > 0 {
		gutter := o.paint(faint, strings.Repeat(" ", len(number))+" |")
		fmt.Fprintf(w, "  %s %s%s\n", gutter, strings.Repeat(" ", cells(text.Line(left))), o.paint(red, "^"))
	}
}

// cells returns how many columns of a terminal a text fills.
func cells(s string) (n int) {
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
