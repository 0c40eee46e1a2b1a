package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Problem is one error or warning of Hugo's.
type Problem struct {
	// Text is Hugo's message, whole.
	Text    string
	Warning bool
	// Stubbed says that the file was replaced by an empty page, so that Hugo
	// could go on to the others.
	Stubbed bool
}

// Place is a position that a message names. Line is zero for a whole file.
type Place struct {
	File         string
	Line, Column int
}

var (
	placePattern = regexp.MustCompile(`"((?:/|[A-Za-z]:[\\/])[^"\n]*?\.\w+)(?::(\d+):(\d+))?"|: see (.+)$`)
	// noisePattern matches the steps of Hugo's own work, and what repeats a place.
	noisePattern = regexp.MustCompile(`^(?:(?:error building site|process|assemble|render|renderDeferred|` +
		`readAndProcessContent|` +
		`failed to load config|failed to render pages|failed to create page from pageMetaSource [^:]*|` +
		`execute of template failed|parse of template failed|error calling (?:partial|partialCached|Content|` +
		`Render|RenderString)|` +
		`template: [^ ]+|executing "[^"]*" at <partial[^>]*>|executing at <partial[^>]*>|html/template:[^ ]+|` +
		`render of "[^"]*" failed|"[^"]*:\d+:\d+"): |\[[^\]]*\] )`)
)

// Problems splits what Hugo joined into one error.
func Problems(text string) []Problem {
	var problems []Problem
	for i, part := range strings.Split(text, "\nrender of ") {
		if i > 0 {
			part = "render of " + part
		}
		problems = append(problems, Problem{Text: strings.TrimSpace(part)})
	}
	return problems
}

// Places returns the files that the message names, outermost first.
func (p Problem) Places(spec Spec) []Place {
	var places []Place
	for _, match := range placePattern.FindAllStringSubmatch(p.Text, -1) {
		name := strings.ReplaceAll(match[1]+match[4], `\\`, `\`)
		if !spec.Has(spec.Rel(name)) {
			continue // A URL, or a path within the content.
		}
		line, _ := strconv.Atoi(match[2]) // Absent means zero.
		column, _ := strconv.Atoi(match[3])
		places = append(places, Place{spec.Rel(name), line, column})
	}
	return places
}

// listHeading matches what comes between a faulty setting's name and its first fault.
var listHeading = regexp.MustCompile(`\d+ error\(s\) decoding:\s*\* `)

// Cause returns the message's first line without positions and without the
// steps that led to the fault. It stays the same when lines shift.
func (p Problem) Cause(spec Spec) string {
	rest, _, _ := strings.Cut(listHeading.ReplaceAllString(p.Text, ""), "\n")
	rest = strings.TrimSuffix(rest, "; the current security configuration is:")
	var kept []string
	for rest != "" {
		if noise := noisePattern.FindString(rest); noise != "" {
			rest = rest[len(noise):]
			continue
		}
		var part string
		part, rest, _ = strings.Cut(rest, ": ")
		if _, expression, found := strings.Cut(part, " at <"); found && strings.HasPrefix(part, "executing ") {
			part = "at <" + expression
		}
		if len(kept) > 0 && strings.HasPrefix(kept[len(kept)-1], "at <") && strings.HasPrefix(part, "at <") {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, part)
	}
	return strings.ReplaceAll(strings.Join(kept, ": "), spec.Abs(".")+string(filepath.Separator), "")
}

// Fails reports whether the site has an error, other than for
// something that was refused and that Hugo could do without.
func (s *Site) Fails(spec Spec) bool {
	return s.Stopped || slices.ContainsFunc(s.Problems, func(p Problem) bool {
		need, _ := p.Need(spec)
		return !p.Warning && !need.Refused
	})
}

// Report records problems that the site does not have yet.
func (s *Site) Report(problems ...Problem) {
	for _, problem := range problems {
		limit := maxProblems
		if problem.Warning && !problem.IsBrokenRef() {
			limit = maxWarnings
		}
		if len(s.Problems) < limit && !slices.Contains(s.Problems, problem) {
			s.Problems = append(s.Problems, problem)
		}
	}
}

// Past maxWarnings problems, only errors are recorded.
const (
	maxWarnings = 1000
	maxProblems = 5000
)

// IsBrokenRef reports whether the problem is a ref or relref that leads nowhere.
func (p Problem) IsBrokenRef() bool { return strings.Contains(p.Text, "REF_NOT_FOUND") }

// IsAboutTheme reports whether the problem is a theme or a module that Hugo could not load.
func (p Problem) IsAboutTheme() bool {
	return strings.Contains(p.Text, "failed to load modules") || strings.HasPrefix(p.Text, "the folder of theme ")
}

// Crash starts the text of a problem that is a fault of Hugo's or gatepost's.
const Crash = "Hugo crashed: "

var removedKey = regexp.MustCompile(`deprecated: (?:The "(\w+)" front matter key|(\w+) in front matter)`)

// RemovedKey returns the front matter key that this Hugo no longer accepts,
// if that is the problem. Hugo does not say which page has it.
func (p Problem) RemovedKey() string {
	if match := removedKey.FindStringSubmatch(p.Text); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// HasStubs reports whether Hugo got past some pages only without their content.
func (s *Site) HasStubs() bool {
	return slices.ContainsFunc(s.Problems, func(p Problem) bool { return p.Stubbed })
}

// IsRemovedSetting reports whether the problem is a setting that this Hugo no longer reads.
func (p Problem) IsRemovedSetting() bool {
	return !p.Warning && strings.HasPrefix(p.Text, "deprecated: ") && p.RemovedKey() == ""
}

// IsHomeBundle reports whether the problem is an index file at the top of the
// content, which turns all other pages into its resources.
func (p Problem) IsHomeBundle() bool {
	return strings.Contains(p.Text, "in your content's root directory is usually incorrect")
}
