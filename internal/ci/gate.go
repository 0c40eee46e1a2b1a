package ci

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// decide puts each changed file to the base's gate. Of the files outside the
// project, only those that govern it are listed.
func decide(
	ctx context.Context, c *change, judge *gate.Gate, governing []string, now time.Time,
) ([]event.Answered, error) {
	fork := c.repo.FS(c.fork)
	answers := []event.Answered{}
	for _, file := range c.gated {
		answer := event.Answered{Event: eventOf(file), Verdict: event.Verdict{Decision: event.Allow}}
		inside := !strings.HasPrefix(file.Path, "../")
		if inside {
			answer.Verdict = ask(ctx, judge, c, file, now)
		}
		if judge.ObservesAll() {
			answer.Verdict = answer.WouldBe() // The job reports it, and fails for nothing.
		}
		if answer.Error != "" {
			return nil, fmt.Errorf("the gate could not decide on %s: %s", file.Path, answer.Error)
		}
		governs := affects(file.Path, governing) || c.ranGatepost(fork, file.Path)
		if governs {
			requireApproval(&answer.Verdict, file.Path+" decides how later changes are checked")
		}
		if inside || governs {
			answers = append(answers, redacted(answer))
		}
	}
	return answers, nil
}

// eventOf returns the event for a changed file, without its content.
func eventOf(file checks.ChangedFile) event.Event {
	tool := event.Write
	if file.Kind == checks.Deleted {
		tool = event.Delete
	}
	return event.Event{Kind: event.BeforeTool, Agent: "ci", Tool: tool, Args: map[string]any{"path": file.Path}}
}

// ask judges a link, a submodule and a file over the size limit by name alone.
func ask(ctx context.Context, judge *gate.Gate, c *change, file checks.ChangedFile, now time.Time) event.Verdict {
	change := gate.Change{Path: filepath.Join(c.root, file.Path), Deleted: file.Kind == checks.Deleted}
	if !change.Deleted {
		info, err := os.Lstat(change.Path)
		if err == nil && info.Mode().IsRegular() && info.Size() <= checks.MaxFileBytes {
			change.After, err = os.ReadFile(change.Path)
		}
		if err != nil {
			return event.Undecided(err)
		}
	}
	if file.Kind != checks.Added {
		change.Before, _ = c.Before(file.OldPath()) // Without it, all of the content is new.
	}
	verdict, line := judge.DecideChange(ctx, change, now)
	c.credentialLines[file.Path] = line
	if file.Path == runner.BaselineFile {
		// The list of accepted faults may shrink freely. If it grows, that is a change to the checks.
		return verdict.Without(func(o event.Objection) bool { return o.Rule == "watchers" })
	}
	return verdict
}

// ranGatepost reports whether a file defined a pipeline that ran gatepost. The
// gate cannot tell, as the change may have taken gatepost out of it.
func (c *change) ranGatepost(fork fs.FS, name string) bool {
	if !gate.IsPipeline(path.Join(c.repo.Prefix(), name)) {
		return false
	}
	before, _ := fs.ReadFile(fork, name)
	return bytes.Contains(bytes.ToLower(before), []byte("gatepost"))
}

// requireApproval objects to a change of the rules, unless the gate already has.
func requireApproval(verdict *event.Verdict, message string) {
	if slices.ContainsFunc(verdict.Objections, func(o event.Objection) bool { return o.Class == event.Tamper }) {
		return
	}
	verdict.Objections = append(verdict.Objections, event.Objection{
		Rule: "ci-settings", Class: event.Tamper, Decision: event.NeedsApproval, Message: message,
	})
	verdict.Decision = event.Stricter(verdict.Decision, event.NeedsApproval)
	verdict.Reason = cmp.Or(verdict.Reason, event.Tamper)
}

// redacted hides credentials, which a project's own policy may quote.
func redacted(answer event.Answered) event.Answered {
	for _, objections := range [][]event.Objection{answer.Objections, answer.Excused} {
		for i, o := range objections {
			o.Message, o.Fix, o.Allow = secret.Redact(o.Message), secret.Redact(o.Fix), secret.Redact(o.Allow)
			objections[i] = o
		}
	}
	return answer
}
