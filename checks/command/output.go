package command

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
)

// Limits on what is made of a program's output.
const (
	maxFindings     = 50_000
	maxDetailLines  = 10
	maxExcerptLines = 30
	maxExcerptWidth = 240
)

var (
	colorCode = lazy.Regexp(`\x1b\[[0-9;]*[mK]`)
	// positionLine is file:line[:column][:] message, or file(line,column): message.
	positionLine = lazy.Regexp(`^((?:[A-Za-z]:)?[^:]+?)` +
		`(?::(\d{1,9})(?::(\d{1,9}))?(?::\s*|\s+(?:- )?)|\((\d{1,9}),(\d{1,9})\): )(\S.*)$`)
	// groupedLine is line:column, level and message, below a line that names the
	// file. ESLint, stylelint and Vale print these by default.
	groupedLine = lazy.Regexp(`^\s+(\d{1,9}):(\d{1,9})\s+(error|warning|suggestion|✖|⚠)\s+(\S.*)$`)
	// place is a position within a message, which moves as the file is edited.
	place = lazy.Regexp(`(?i)(\b(?:lines?|col(?:umn)?) |:)\d+`)
)

// reader turns what a program printed into findings.
type reader struct {
	pass    *checks.Pass
	options *Options
	files   *locator
	// reported counts findings by severity, over all starts of the program.
	reported map[checks.Severity]int
	// starts counts the starts of the program, and firstSeen says which one first gave a finding.
	starts    int
	firstSeen map[checks.Finding]int
	// faulty holds the files that have an error.
	faulty map[string]bool
}

// reached returns how many of its files the program surely looked at: those up to the last with an error.
func (r *reader) reached(files []string) int {
	for i, name := range slices.Backward(files) {
		if r.faulty[name] {
			return i + 1
		}
	}
	return 0
}

// read reports one start of the program. A non-zero status always leaves an error.
func (r *reader) read(result proc.Result) error {
	r.starts++
	stdout := bytes.TrimSpace(bytes.TrimPrefix(result.Stdout, []byte("\ufeff")))
	errorsBefore, explained := r.reported[checks.Error], true
	structured, err := r.readStructured(stdout)
	if err != nil && result.Truncated {
		return fmt.Errorf("its output is larger than the limit of %d MiB", maxOutput>>20)
	} else if err != nil {
		return err
	}
	output := string(result.Stderr)
	if !structured {
		output = strings.TrimRight(string(result.Stdout), "\r\n") + "\n" + output
	}
	// Redacted before it is cut into lines, as a private key spans many.
	output = secret.Redact(colorCode.Get().ReplaceAllString(output, ""))
	if !structured {
		explained = r.readLines(output, result.ExitCode != 0)
	}
	if result.ExitCode != 0 && (!explained || result.Truncated || r.reported[checks.Error] == errorsBefore) {
		// An earlier failure does not excuse this one, as it may have had fewer causes.
		finding := checks.Finding{
			Message: fmt.Sprintf("%s exited with status %d%s", r.options.label(), result.ExitCode, excerpt(output)),
			New:     true,
		}
		if len(stdout) == 0 && strings.TrimSpace(output) == "" {
			finding.Message += " and printed nothing"
		}
		if r.options.takesFiles() && len(r.pass.Files) == 1 {
			finding.File = r.pass.Files[0]
		}
		r.pass.Report(finding)
	}
	return nil
}

func (r *reader) report(finding checks.Finding) {
	if r.reported == nil {
		r.reported, r.firstSeen, r.faulty = map[checks.Severity]int{}, map[checks.Finding]int{}, map[string]bool{}
	}
	finding.Rule = cmp.Or(finding.Rule, r.options.label())
	if finding.Key == "" {
		first, _, _ := strings.Cut(strings.ReplaceAll(finding.Message, r.files.root, ""), "\n")
		finding.Key = place.Get().ReplaceAllString(first, "$1")
	}
	finding.New = finding.File == ""
	r.reported[finding.Severity]++
	r.faulty[finding.File] = r.faulty[finding.File] || finding.Severity == checks.Error
	same := finding
	same.Fix = nil
	switch n := r.reported[finding.Severity]; {
	case n <= maxFindings && cmp.Or(r.firstSeen[same], r.starts) < r.starts:
		// A program that follows imports repeats itself.
	case n <= maxFindings:
		r.firstSeen[same] = r.starts
		r.pass.Report(finding)
	case n == maxFindings+1:
		r.pass.Report(checks.Finding{
			Severity: finding.Severity, New: true,
			Message: fmt.Sprintf("%s reported more than %d %ss; run it to see the rest",
				r.options.label(), maxFindings, finding.Severity),
		})
	}
}

// readLines reports the lines that name a place in a project file, and whether
// every line that names a place did. Of a program that succeeded, only those
// that call themselves warnings count, as the rest is its log.
func (r *reader) readLines(output string, failed bool) (allPlaced bool) {
	allPlaced = true
	lines := strings.Split(strings.ReplaceAll(output, "\r\n", "\n"), "\n")
	heading := ""
	for i, line := range lines {
		if r.reported[checks.Error] > maxFindings {
			break
		}
		finding, ok := parseGrouped(heading, line, lines[i+1:])
		grouped := ok
		if !ok {
			finding, ok = parseLine(line)
		}
		if !ok {
			if trimmed := strings.TrimSpace(line); trimmed != "" && !strings.HasPrefix(line, "  ") {
				heading = trimmed
			}
			continue
		}
		written := finding.File
		if finding.File, ok = r.files.find(written); !ok {
			allPlaced = allPlaced && !strings.Contains(written, ".")
			continue
		}
		if failed || finding.Severity == checks.Warning && strings.Contains(strings.ToLower(line), "warning") {
			if !grouped {
				finding.Message += details(line, lines[i+1:])
			}
			r.report(finding)
		}
	}
	return allPlaced
}

func parseGrouped(heading, line string, following []string) (finding checks.Finding, ok bool) {
	parts := groupedLine.Get().FindStringSubmatch(line)
	if parts == nil || heading == "" {
		return finding, false
	}
	finding = checks.Finding{File: heading, Severity: checks.Warning}
	// The rule stands in a last column, and a long message is wrapped within its own.
	message := strings.TrimSpace(parts[4])
	if at := strings.LastIndex(message, "  "); at >= 0 && !strings.Contains(message[at+2:], " ") {
		message, finding.Rule = message[:at], message[at+2:]
	}
	finding.Message = strings.Join(strings.Fields(message+details(line, following)), " ")
	finding.Line, _ = strconv.Atoi(parts[1])
	finding.Column, _ = strconv.Atoi(parts[2])
	if parts[3] == "error" || parts[3] == "✖" {
		finding.Severity = checks.Error
	}
	return finding, true
}

func parseLine(line string) (finding checks.Finding, ok bool) {
	const maxLine = 16 << 10
	if len(line) > maxLine || !strings.Contains(line, ":") {
		return finding, false
	}
	parts := positionLine.Get().FindStringSubmatch(strings.TrimSpace(line))
	if parts == nil {
		return finding, false
	}
	finding = checks.Finding{File: parts[1], Severity: checks.Error, Message: parts[6]}
	finding.Line, _ = strconv.Atoi(parts[2] + parts[4])
	finding.Column, _ = strconv.Atoi(parts[3] + parts[5]) // Zero if there is none.
	if level, rest, labelled := strings.Cut(finding.Message, ": "); labelled {
		if severity, known := severityOf(level); known {
			finding.Severity, finding.Message = severity, rest
		}
	}
	return finding, true
}

// severityOf maps the words that tools use for a finding's level.
func severityOf(level string) (severity checks.Severity, known bool) {
	switch strings.ToLower(level) {
	case "error", "fatal error":
		return checks.Error, true
	case "warning", "warn", "note", "info", "hint", "none":
		return checks.Warning, true
	}
	return checks.Error, false
}

// details returns the lines that continue a finding by being indented below it.
func details(line string, following []string) string {
	indent := func(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }
	var more strings.Builder
	for _, next := range following[:min(len(following), maxDetailLines)] {
		_, placed := parseLine(next)
		if placed || groupedLine.Get().MatchString(next) ||
			indent(next) <= indent(line) || strings.TrimSpace(next) == "" {
			break
		}
		more.WriteString("\n" + next[indent(line):])
	}
	return more.String()
}

// excerpt returns the start and the end of a long output, to follow a message.
func excerpt(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if lines[0] == "" {
		return ""
	}
	if left := len(lines) - maxExcerptLines; left > 0 {
		const head = maxExcerptLines / 3
		lines = append(append(lines[:head:head], fmt.Sprintf("[%d lines left out]", left)), lines[head+left:]...)
	}
	for i, line := range lines {
		lines[i] = text.Clip(line, maxExcerptWidth)
	}
	return "\n" + strings.Join(lines, "\n")
}
