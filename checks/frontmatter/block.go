package frontmatter

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// readable reports what keeps the block as a whole from being read, and
// whether its fields are worth judging.
func (r review) readable() bool {
	if finding, garbled := r.Garbled(); garbled {
		r.pass.Report(finding)
		return false
	}
	if r.FrontIsBroken() {
		r.reportFault(r.Front().Fault)
		return false
	}
	return !r.misplaced()
}

func (r review) reportFault(fault *page.Fault) {
	line := r.Text(r.Line(fault.Pos.Line))
	finding := checks.Finding{
		Key: fmt.Sprintf("block %.80s", strings.TrimSpace(line)), Message: fault.Message, Unread: true,
	}
	switch fault.Kind {
	case page.FalseStart:
		finding.Message = fmt.Sprintf("the page opens with %.40q: %s, and the build fails", strings.TrimSpace(line),
			fault.Message)
		finding.Help = "put front matter above it: a line ---, the title, and another line ---"
	case page.Unclosed:
		finding.Help = "close it on a line of its own, without indentation, below the last key"
	case page.PastLimit:
		finding.Help = "move the data to a file of its own"
	case page.Syntax:
		finding.Message = fmt.Sprintf("the front matter is not valid %s at %.60q: %s", r.Front().Format,
			strings.TrimSpace(line), fault.Message)
		finding.Help = syntaxHelp(r.Front().Format, line, fault.Message)
	}
	r.report(fault.Pos, finding)
}

func syntaxHelp(format page.Format, line, message string) string {
	key, value, isPair := strings.Cut(strings.TrimSpace(line), ": ")
	switch {
	case strings.Contains(message, "already"):
		return "keep one of the two"
	case format == page.JSON:
		return "put keys and text in double quotes, with a comma between entries and none after the last"
	case format == page.TOML:
		return `write key = "value", with text in quotes`
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "indent with spaces, not tabs"
	case isPair && value != "" && (strings.Contains(value, ": ") || strings.ContainsAny(value[:1], "\"'`@*%[{")):
		return fmt.Sprintf("put the whole value in quotes, as in %.40s: %.80q", key, value)
	}
	return "write key: value with a space after the colon, line up the keys, " +
		"and check for a missing quote or closing ---"
}

// searchLines is how far below the top a misplaced block is looked for.
const searchLines = 60

var hugoKeyLine = lazy.Regexp(`(?im)^(?:title|date|draft|slug|tags|weight|publishdate|layout) *[:=] *\S`)

// misplaced reports a block that is written as front matter but is part of the body.
func (r review) misplaced() bool {
	first := r.LineAt(r.BodyStart())
	var before []string
	for number := first; number < first+searchLines && number <= r.LineCount(); number++ {
		line := r.Text(r.Line(number))
		text := strings.TrimSpace(line)
		if r.blockAt(number, text) {
			return r.reportMisplaced(number, before, text)
		}
		if len(before) == 0 && r.Front().Format == "" && hugoKeyLine.Get().MatchString(line) &&
			r.blockAt(number-1, "---") && r.Hugo {
			r.report(page.Pos{Line: 1}, checks.Finding{
				Key: "misplaced",
				Message: fmt.Sprintf("%.60q has no opening --- above it, "+
					"so the front matter is printed as text and none of it applies", text),
				Help: "make --- the first line of the file",
			})
			return true
		}
		if text != "" {
			if r.Front().Format != "" {
				return false
			}
			before = append(before, text)
		}
	}
	return false
}

// blockAt reports whether the lines below an opening line would be a page's
// front matter if they stood at the top.
func (r review) blockAt(number int, opening string) bool {
	if !strings.HasSuffix(opening, "---") && !strings.HasSuffix(opening, "+++") {
		return false
	}
	delimiter := opening[len(opening)-3:]
	below := r.Source[r.Line(number+1).Start:r.Line(number+searchLines).End]
	candidate := page.New(r.Name, append([]byte(delimiter+"\n"), below...))
	block := candidate.Source[:candidate.BodyStart()]
	// Between two rules, prose starts after an empty line and keys do not.
	return len(bytes.TrimSpace(below[:min(len(below), 1)])) > 0 && hugoKeyLine.Get().Match(block) &&
		(candidate.Front().Fault == nil || len(hugoKeyLine.Get().FindAll(block, 2)) == 2)
}

func (r review) reportMisplaced(number int, before []string, opening string) bool {
	if r.Front().Format != "" {
		r.report(page.Pos{Line: number}, checks.Finding{
			Key: "second block",
			Message: "a second block of front matter follows the first, " +
				"so it is printed as text and none of it applies",
			Help: "move its keys into the first block",
		})
		return false
	}
	if r.isExample(before) {
		return false
	}
	r.report(page.Pos{Line: 1}, checks.Finding{
		Key: "misplaced",
		Message: fmt.Sprintf("%.60q stands before the front matter on line %d, "+
			"so its keys are printed as text and none of them applies",
			append(before, opening)[0], number),
		Help: "remove everything above the opening delimiter, and any code fence around the page",
	})
	return true
}

// isExample reports whether the lines before a block make it an example in a
// code fence, rather than a page that was pasted with its fence.
func (r review) isExample(before []string) bool {
	fence := -1
	for i, line := range before {
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "{{") {
			fence = i
		}
	}
	if fence < 0 {
		return false
	}
	language := strings.ToLower(strings.Trim(before[fence], "`~ "))
	switch {
	case strings.HasPrefix(language, "{{"):
		return true
	case fence == 0:
		return !r.Hugo && !bytes.HasSuffix(bytes.TrimSpace(r.Source), []byte(before[0][:3]))
	}
	return !r.Hugo || fence > 2 || before[0][0] == '#' || language != "markdown" && language != "md"
}
