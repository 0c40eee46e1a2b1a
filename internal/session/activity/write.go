package activity

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/text"
)

// maxRuns is how many of the runs that published nothing are listed for people.
const maxRuns = 50

// listed returns every run that published, and the latest of the others.
func (r *Report) listed() (runs []Run) {
	others := 0
	for _, run := range r.Runs {
		if len(run.Published) == 0 {
			others++
		}
		if len(run.Published) > 0 || others <= maxRuns {
			runs = append(runs, run)
		}
	}
	return runs
}

func (r *Report) span() string {
	if r.Since.IsZero() {
		return "All that is recorded"
	}
	return "Since " + minute(r.Since)
}

func minute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// where says in a few words who ran the run, and on what.
func where(run Run) string {
	parts := []string{strings.TrimSuffix(path.Base(fspath.Slashed(run.Project)), ".git"), run.Agent}
	if run.User != "" {
		parts = append(parts, run.User+"@"+run.Host)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." })
	return text.Line(strings.Join(parts, ", "))
}

func short(subject string) string { return text.Line(text.Clip(subject, 160)) }

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s. Runs: %d. Calls: %d. Stopped: %d. Only observed: %d. Published: %d.\n",
		r.span(), len(r.Runs), r.Calls, r.Stopped, r.Observed, r.Published)
	if len(r.Rules) > 0 {
		fmt.Fprintf(&out, "\nSTOPPED  OBSERVED  %-18s  LATEST\n", "RULE")
	}
	for _, rule := range r.Rules {
		fmt.Fprintf(&out, "%7d  %8d  %-18s  %s\n", rule.Stopped, rule.Observed, text.Line(rule.Rule),
			short(rule.Latest))
	}
	runs := r.listed()
	for _, run := range runs {
		fmt.Fprintf(&out, "\n%s  %s (%s): %s; calls: %d, stopped: %d\n", minute(run.Started), text.Line(run.ID),
			where(run), text.Line(cmp.Or(run.Status, "not checked")), run.Calls, run.Stopped)
		for _, write := range run.Published {
			fmt.Fprintf(&out, "  published, outcome %s: %s\n", text.Line(write.Outcome), short(write.Subject))
		}
	}
	if more := len(r.Runs) - len(runs); more > 0 {
		fmt.Fprintf(&out, "\nEarlier runs that published nothing: %d\n", more)
	}
	if r.UnreadableLines > 0 {
		fmt.Fprintf(&out, "\nLines that could not be read: %d\n", r.UnreadableLines)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

//go:embed report.html
var page string

// WriteHTML writes the report as one page that has no script and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	const maxDays = 92
	days, runs := r.Days[max(len(r.Days)-maxDays, 0):], r.listed()
	busiest := 0
	for _, day := range days {
		busiest = max(busiest, day.Calls)
	}
	layout, err := template.New("").Funcs(template.FuncMap{
		"minute": minute, "where": where, "short": short, "line": text.Line,
		"percent": func(part, whole int) string {
			return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1)))
		},
	}).Parse(page)
	if err != nil {
		return err
	}
	return layout.Execute(w, map[string]any{
		"Report": r, "Span": r.span(), "Days": days, "LastDay": len(days) - 1, "Busiest": busiest,
		"Runs": runs, "MoreRuns": len(r.Runs) - len(runs),
	})
}
