package hook

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/verdict"
	"github.com/gatepost/gatepost/internal/verify/report"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

const (
	// maxFeedbackBytes keeps findings from crowding the model's context.
	maxFeedbackBytes = 4000
	// snapshotDeadline bounds one look at all of a project's files.
	snapshotDeadline = 45 * time.Second
)

// work returns the judge of the run's work.
func (s *session) work() (*verdict.Run, error) {
	settings, err := s.settings()
	if err != nil {
		return nil, err
	}
	if s.run == nil {
		return nil, errors.New("there is no state folder")
	}
	if s.judge == nil {
		s.judge = &verdict.Run{Run: s.run, State: s.state, Settings: settings, Problem: s.note}
	}
	return s.judge, nil
}

func (s *session) close() {
	if s.judge != nil {
		s.judge.Close()
	}
}

// allowTime gives the hook more time. The context ends early enough for work that
// hangs to be reported.
func (s *session) allowTime(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	s.deadline.extend(limit)
	return context.WithTimeout(ctx, limit)
}

// begin notes the files as they are before the agent changes any, in its project
// and in the worktrees that hold the paths.
func (s *session) begin(ctx context.Context, paths ...string) {
	work, err := s.work()
	if err != nil {
		return
	}
	ctx, cancel := s.allowTime(ctx, snapshotDeadline)
	defer cancel()
	s.note("note the project's files", work.Begin(ctx))
	work.Enter(ctx, append(paths, s.cwd), true)
}

// feedback puts reports into words for the model. With headlines false it gives only the findings.
func feedback(reports []verdict.Report, maxBytes int, headlines bool) (all string) {
	for _, r := range reports {
		words := report.Feedback(r.Result, maxBytes/len(reports))
		if !headlines {
			_, words, _ = strings.Cut(words, "\n")
		}
		if r.Worktree != "" && words != "" {
			words = fmt.Sprintf("In the worktree %s:\n%s", text.Line(filepath.ToSlash(r.Worktree)), words)
		}
		all = lines(all, words)
	}
	return all
}

// gravest returns the result that says most, or nil if no check ran.
func gravest(reports []verdict.Report) any {
	reports = slices.DeleteFunc(slices.Clone(reports), func(r verdict.Report) bool { return r.Checks == nil })
	if len(reports) == 0 {
		return nil
	}
	found := reports[0].Result
	for _, r := range reports {
		if runner.Graver(found.Status, r.Status) != found.Status {
			found = r.Result
		}
	}
	return &found
}
