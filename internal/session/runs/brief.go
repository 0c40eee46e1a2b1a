package runs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

const (
	maxBriefLines = 20
	// lookBack is how many of a project's runs are searched for an unfinished one.
	lookBack = 20
)

// Brief returns at most 20 lines that tell the agent where the run stands, or
// for a new run where the project's last unfinished one stood. Call it after
// appending the session's start.
func (r *Run) Brief() (string, error) {
	s, err := r.Summary()
	if err != nil {
		return "", err
	}
	head := []string{"gatepost run " + s.RunID, "Status: " + string(s.Status)}
	if s.Scope != "" {
		head[0] += ", scope " + text.Line(s.Scope)
	}
	if s.Status == NoArtifacts {
		head[1] = "Status: no checked file has changed yet"
	}
	tail := []string{
		"gatepost checks the files you change. Only its checks make work verified, and a later edit undoes that.",
		"A stopped action waits for a person. Do not work around it.",
		"Keep notes, which outlive compaction and this session:",
		`  gatepost note --goal "..."`,
		`  gatepost note --decision "..."`,
		`  gatepost note --blocker "..." (--unblocked clears them)`,
		`  gatepost note --next "..."`,
	}
	if len(s.Lines(1)) == 0 {
		head = append(head, "Goal, decisions, blockers and next step: none noted yet.")
		if earlier, found := r.lastUnfinished(s.Project); found {
			s = earlier
			head[2] = fmt.Sprintf("This project's last unfinished run is %s (%s). For information, it left:",
				s.RunID, s.Updated.Format(time.DateOnly))
		}
	}
	var body []string
	for limit := 6; limit > 0; limit-- {
		if body = s.Lines(limit); len(head)+len(body)+len(tail) <= maxBriefLines {
			break
		}
	}
	return strings.Join(slices.Concat(head, body, tail), "\n"), nil
}

// lastUnfinished finds the latest other run that left a blocker, a next step,
// a request, or a file that no later run has verified.
func (r *Run) lastUnfinished(project string) (Summary, bool) {
	others, _ := List(project, lookBack) // The brief is of use without them.
	settled := map[string]bool{}
	for _, other := range others {
		work, err := other.Work()
		if err != nil || other.id == r.id {
			continue
		}
		open := false
		for name, artifact := range work.Artifacts {
			open = open || artifact.State != event.Verified && !settled[name]
			settled[name] = settled[name] || artifact.State == event.Verified
		}
		s, err := other.Summary()
		if err != nil {
			continue
		}
		done := s.Ended && slices.Contains(s.Receipts, Verified)
		noted := s.Next != "" || s.Goal != "" && !s.Ended && s.Status != Verified
		if open || len(s.Blockers) > 0 || len(s.Waiting) > 0 || noted && !done {
			return s, true
		}
	}
	return Summary{}, false
}
