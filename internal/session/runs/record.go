package runs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/record"
)

func (r *Run) memoFile() string { return filepath.Join(r.dir, "record.json") }

// writeRecord updates the record, unless the run did nothing or its project is gone.
func (r *Run) writeRecord(vault config.Vault, s Summary) error {
	if info, _ := os.Stat(s.Project); info == nil || !r.state.Value.Acted {
		return nil
	}
	name := r.id + ".md"
	if slug(r.id) != r.id || !filepath.IsLocal(name) {
		name = filepath.Base(r.dir) + ".md"
	}
	name = filepath.Join(s.Started.Format(time.DateOnly), name)
	if err := record.Write(s.Project, vault, name, r.memoFile(), document(s)); err != nil {
		return fmt.Errorf("write the run's record: %w", err)
	}
	return nil
}

func document(s Summary) record.Document {
	events := each(s.Events, func(m Moment) string {
		m.Subject = strings.TrimPrefix(m.Subject, s.Project+string(filepath.Separator))
		return m.Time.Format(time.DateTime) + " " + m.markdown()
	})
	if s.Earlier > 0 {
		events = append([]string{fmt.Sprintf("%d earlier events are in %s", s.Earlier,
			text.Code("gatepost status "+s.RunID))}, events...)
	}
	next := each(s.Waiting, func(e ledger.Entry) string {
		return fmt.Sprintf("%s waits for %s", text.Code(e.Subject), text.Code("gatepost approve "+e.Approval))
	})
	checked := slices.Concat(
		each(s.Checks, func(e ledger.Entry) string { return strings.TrimPrefix(Describe(e).markdown(), "check ") }),
		each(s.Silenced, func(place string) string { return "silenced by a comment: " + text.Code(place) }),
		[]string{text.Markdown(s.Reason)})
	s.Waiting = nil // Each request has its line.
	return record.Document{
		Fields: []record.Field{
			{Name: "run_id", Value: s.RunID},
			{Name: "agent", Value: s.Agent},
			{Name: "status", Value: string(s.Status)},
			{Name: "scope", Value: s.Scope},
			{Name: "started", Value: s.Started.Format(time.RFC3339)},
		},
		Sections: []record.Section{
			{Heading: "# Run " + text.Markdown(s.RunID), Lines: []string{overview(s)}},
			section("Goal", text.Markdown(s.Goal)),
			section("Decisions", each(s.Decisions, text.Markdown)...),
			section("Blockers", each(s.Blockers, text.Markdown)...),
			section("Events", events...),
			section("Artifacts", each(s.Artifacts, File.markdown)...),
			section("Checks", checked...),
			section("Next action", append(next, text.Markdown(s.nextAction()))...),
		},
	}
}

func overview(s Summary) string {
	phase := "has not ended"
	if s.Ended {
		phase = "has ended"
	}
	return fmt.Sprintf("The run %s. Status: %s. Tool calls: %d. Times are in UTC.", phase, s.Status, s.Calls)
}

func section(title string, items ...string) record.Section {
	var lines []string
	for _, item := range items {
		if item != "" {
			lines = append(lines, "- "+item)
		}
	}
	if lines == nil {
		lines = []string{"*Nothing recorded.*"}
	}
	return record.Section{Heading: "## " + title, Lines: lines}
}

func (d Description) markdown() string {
	line := text.Markdown(d.What)
	if d.Subject != "" {
		line += " " + text.Code(text.Clip(d.Subject, 200))
	}
	return join(": ", line, text.Markdown(text.Clip(d.Detail, 300)))
}

func (f File) markdown() string {
	line := text.Code(f.Path) + " is " + string(f.State)
	if f.Hash != "" {
		line += fmt.Sprintf(" (SHA-256 %.12s)", f.Hash)
	}
	return join(": ", line, text.Markdown(f.Finding))
}
