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
)

// decisionTimeout bounds the policies' work on one file.
const decisionTimeout = 30 * time.Second

// decide puts each changed file to the base's gate. Of the files outside the
// project, only those that govern it are listed.
func decide(
	ctx context.Context,
	c *change,
	judge *gate.Gate,
	governing []string,
	now time.Time,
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

func ask(ctx context.Context, judge *gate.Gate, c *change, file checks.ChangedFile, now time.Time) event.Verdict {
	e := eventOf(file)
	e.Cwd = c.root
	e.Args["path"] = filepath.Join(c.root, file.Path) // A relative name could start with ~ or $.
	if e.Tool == event.Write {
		content, err := c.content(file)
		if err != nil {
			return event.Undecided(err)
		}
		e.Args["content"] = content
	}
	ctx, cancel := context.WithTimeout(ctx, decisionTimeout)
	defer cancel()
	return judge.Decide(ctx, e, gate.Run{Now: now, Before: func(string) []byte {
		content, _ := c.Before(cmp.Or(file.From, file.Path)) // A new file held nothing.
		return content
	}})
}

// content returns a file's text, less the credentials that it held before. A
// link, a submodule and a file over the size limit are judged by name alone.
func (c *change) content(file checks.ChangedFile) (string, error) {
	name := filepath.Join(c.root, file.Path)
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > checks.MaxFileBytes {
		return "", err
	}
	content, err := os.ReadFile(name)
	text := string(content)
	found := secret.Find(text)
	if len(found) == 0 {
		return text, err
	}
	earlier, _ := c.Before(cmp.Or(file.From, file.Path)) // Without it, every credential counts.
	before, old := string(earlier), map[string]bool{}
	for _, match := range secret.Find(before) {
		old[before[match.Start:match.End]] = true
	}
	var kept strings.Builder
	end := 0
	for _, match := range found {
		if old[text[match.Start:match.End]] {
			kept.WriteString(text[end:match.Start] + secret.Mask)
			end = match.End
		} else if c.credentialLines[file.Path] == 0 {
			c.credentialLines[file.Path] = 1 + strings.Count(text[:match.Start], "\n")
		}
	}
	return kept.String() + text[end:], err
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
	verdict.Decision, verdict.Reason = event.Stricter(
		verdict.Decision,
		event.NeedsApproval,
	), cmp.Or(
		verdict.Reason,
		event.Tamper,
	)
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
