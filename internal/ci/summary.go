package ci

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/verify/report"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

const (
	// maxCellBytes keeps one long message from crowding out the others.
	maxCellBytes = 600
	// tailBytes is kept free to say how many findings were left out.
	tailBytes = 200
)

// Summary renders an outcome as Markdown for a job summary or a comment.
type Summary struct {
	*Outcome
	// Files, if set, is the address under which the repository's files are shown.
	Files string
	// Prefix is the project's folder within the repository.
	Prefix string
	// ApprovalLine is the comment that approves the change, if there is one.
	ApprovalLine string
}

// Markdown returns at most maxBytes. What does not fit are the last findings,
// and warnings come last.
func (s Summary) Markdown(maxBytes int) string {
	var out strings.Builder
	s.writeVerdict(&out)
	s.writeChecks(&out)
	if out.Len() > maxBytes-tailBytes {
		return text.Clip(out.String(), maxBytes)
	}
	left := len(s.Findings)
	for _, section := range []struct {
		severity checks.Severity
		title    string
	}{{checks.Error, "Errors"}, {checks.Warning, "Warnings"}} {
		head := "\n### " + section.title + "\n\n| Where | What | Check |\n|---|---|---|\n"
		for _, finding := range s.Findings {
			if finding.Severity != section.severity {
				continue
			}
			row := head + s.row(finding)
			if out.Len()+len(row) > maxBytes-tailBytes {
				return out.String() + fmt.Sprintf("\n%d more did not fit here. The job's log lists them all.\n", left)
			}
			out.WriteString(row)
			head, left = "", left-1
		}
	}
	return out.String()
}

func (s Summary) writeVerdict(out *strings.Builder) {
	headline, details, _ := strings.Cut(report.Summary(s.Result), ": ")
	mark := map[runner.Status]string{
		runner.Verified: "✅", runner.Failed: "❌", runner.Errored: "❌", runner.Incomplete: "⚠️", runner.Skipped: "➖",
	}
	fmt.Fprintf(out, "## %s gatepost: %s\n\n", mark[s.Status], headline)
	sentences := slices.Clone(s.Notes)
	if details != "" {
		sentences = append(sentences, strings.ToUpper(details[:1])+details[1:]+".")
	}
	fmt.Fprintln(out, text.Markdown(strings.Join(sentences, " ")))
	if s.NeedsApproval && s.ApprovalLine != "" {
		fmt.Fprintf(out, "\n**This change needs approval.** Run the job again once an approval owner has approved "+
			"the pull request, or has posted this line as a comment:\n\n```\n%s\n```\n", text.Line(s.ApprovalLine))
	}
}

func (s Summary) writeChecks(out *strings.Builder) {
	if len(s.Checks) == 0 {
		return
	}
	out.WriteString("\n| Check | Result | Time |\n|---|---|--:|\n")
	for _, check := range s.Checks {
		result := string(check.Status)
		if check.Incomplete() {
			result = "incomplete"
		} else if check.Status == runner.CheckFailed || check.Status == runner.CheckErrored {
			result = "**" + result + "**"
		}
		if check.Reason != "" {
			result += ": " + cell(check.Reason)
		}
		took := time.Duration(check.DurationMS) * time.Millisecond
		fmt.Fprintf(out, "| %s | %s | %v |\n", text.Cell(check.Title()), result, took)
	}
}

func (s Summary) row(finding checks.Finding) string {
	what := cell(finding.Message)
	if finding.Help != "" {
		what += "<br>" + cell(finding.Help)
	}
	return fmt.Sprintf("| %s | %s | %s |\n", s.where(finding), what, text.Cell(path.Join(finding.Check, finding.Rule)))
}

// where names a finding's place from the repository's root, and links to it.
func (s Summary) where(finding checks.Finding) string {
	if finding.File == "" {
		return ""
	}
	finding.File, finding.Column = path.Join(s.Prefix, finding.File), 0
	label := text.Markdown(report.Position(finding))
	if s.Files == "" {
		return label
	}
	// QueryEscape, unlike PathEscape, leaves nothing that Markdown would read.
	address := s.Files + "/" + strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(finding.File))
	if finding.Line > 0 {
		address += fmt.Sprintf("?plain=1#L%d", finding.Line) // Markdown is shown rendered otherwise.
	}
	return "[" + label + "](" + address + ")"
}

// cell escapes text for a table, and keeps its line breaks.
func cell(s string) string {
	lines := strings.Split(text.Terminal(text.Clip(strings.TrimSpace(s), maxCellBytes)), "\n")
	for i, line := range lines {
		lines[i] = text.Markdown(line)
	}
	return strings.Join(lines, "<br>")
}
