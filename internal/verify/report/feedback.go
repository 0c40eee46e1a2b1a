package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// How many findings of each kind a model is shown.
const maxErrors, maxWarnings, maxFixes = 20, 5, 10

// Feedback tells a model, in at most maxBytes, what it has to know about a
// result: fixes and errors first, then checks that did not finish, then warnings. It is
// empty when there is nothing to tell. Faults older than the change are not
// the model's work, so they are only counted, and only beside other news.
func Feedback(result runner.Result, maxBytes int) string {
	var errors, warnings, unfinished []string
	older := 0
	for _, finding := range result.Findings {
		switch {
		case finding.Severity == checks.Error:
			errors = append(errors, Options{}.line(finding))
		case runner.IsOlder(finding):
			older++
		default:
			warnings = append(warnings, Options{}.line(finding))
		}
	}
	for _, check := range result.Checks {
		if check.Reason != "" {
			unfinished = append(unfinished, indented(explanation(check)))
		}
	}
	warnings = append(unapprovedLines(result), warnings...)
	var fixes []string
	for _, fixed := range result.Fixed {
		fixes = append(fixes, fixLine(fixed))
	}
	if fixes = slices.Compact(fixes); len(errors)+len(warnings)+len(unfinished)+len(fixes) == 0 {
		return ""
	}

	const closingRoom = 100
	out := budget{room: maxBytes - closingRoom}
	if len(errors)+len(warnings)+len(unfinished) > 0 {
		out.add([]string{headline(result, len(unfinished) > 0)}, 1, out.room)
	}
	if len(fixes) > 0 {
		const notice = "gatepost edited these files to fix faults. Read them again before you edit them."
		out.add(slices.Insert(fixes, 0, notice), 1+maxFixes, out.room/3)
	}
	// What was not checked keeps up to a third of the room, however many errors there are.
	reserved := min(len(strings.Join(unfinished, "\n"))+1, out.room/3)
	left := out.add(errors, maxErrors, out.room-reserved)
	left += out.add(unfinished, len(unfinished), out.room)
	left += out.add(warnings, maxWarnings, out.room)
	if left > 0 {
		out.lines = append(out.lines, fmt.Sprintf("%d more not shown; `gatepost check` lists all.", left))
	}
	if older > 0 {
		out.lines = append(out.lines, "Not caused by this change: "+count(older, "older fault")+".")
	}
	return text.Clip(strings.Join(out.lines, "\n"), maxBytes)
}

func headline(result runner.Result, unfinished bool) string {
	switch {
	case result.Status == runner.Failed:
		return "gatepost: checks failed with " + count(result.Count(checks.Error), "error") +
			". The files were kept; fix them."
	case result.Status == runner.Errored:
		return "gatepost: a check could not run, so the work is not verified. Tell the person; do not call it verified."
	case unfinished:
		return "gatepost: nothing failed, but not everything was checked. Do not call the work verified."
	default:
		return "gatepost: nothing failed, but there are warnings."
	}
}

// budget collects lines within a number of bytes.
type budget struct {
	lines []string
	room  int
}

// add takes up to limit entries in share bytes, and returns how many it left
// out. The first entry is cut short sooner than left out.
func (b *budget) add(entries []string, limit, share int) (left int) {
	const shortest = 40
	for i, entry := range entries {
		if i == 0 && share > shortest {
			entry = text.Clip(entry, share-1)
		}
		if i == limit || len(entry) >= share {
			return len(entries) - i
		}
		b.lines = append(b.lines, entry)
		share -= len(entry) + 1
		b.room -= len(entry) + 1
	}
	return 0
}
