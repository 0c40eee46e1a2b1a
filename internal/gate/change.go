package gate

import (
	"bytes"
	"context"
	"os"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/event"
)

// changeTimeout bounds the policies' work on one changed file.
const changeTimeout = 30 * time.Second

// maxBinaryBytes is the size above which a file that is no text is judged by its name.
const maxBinaryBytes = 8 << 20

// Change is a change to one file that has already been made, as in a commit.
type Change struct {
	// Path is absolute, since a relative name could start with ~ or $.
	Path    string
	Deleted bool
	// Before and After are the file's content. Without After it is judged by its name.
	Before, After []byte
}

// DecideChange judges a change as the write or the deletion that would make it.
// Credentials that the file held before do not count. It also returns the line
// of the first new one, or 0.
func (g *Gate) DecideChange(ctx context.Context, change Change, now time.Time) (verdict event.Verdict, line int) {
	e := event.Event{
		Kind: event.BeforeTool, Agent: "ci", Tool: event.Delete, Cwd: g.env.Root,
		Args: map[string]any{"path": change.Path},
	}
	if len(change.After) > maxBinaryBytes && bytes.IndexByte(change.After, 0) >= 0 {
		change.Before, change.After = nil, nil
	}
	if !change.Deleted {
		e.Tool = event.Write
		e.Args["content"], line = withoutOldCredentials(string(change.Before), string(change.After))
	}
	ctx, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()
	verdict = g.Decide(ctx, e, Run{Now: now, Before: func(string) []byte { return change.Before }})
	if info, err := os.Lstat(change.Path); change.Deleted && err == nil && info.IsDir() {
		// A folder has taken the file's place, and the gate has seen that folder on the disk.
		verdict = verdict.Without(func(o event.Objection) bool {
			return o.Class == event.Destructive && o.Decision == event.NeedsApproval
		})
	}
	return verdict, line
}

func withoutOldCredentials(before, after string) (text string, firstNewLine int) {
	found := secret.Find(after)
	if len(found) == 0 {
		return after, 0
	}
	old := map[string]bool{}
	for _, match := range secret.Find(before) {
		old[before[match.Start:match.End]] = true
	}
	var kept strings.Builder
	end := 0
	for _, match := range found {
		if old[after[match.Start:match.End]] {
			kept.WriteString(after[end:match.Start] + secret.Mask)
			end = match.End
		} else if firstNewLine == 0 {
			firstNewLine = 1 + strings.Count(after[:match.Start], "\n")
		}
	}
	return kept.String() + after[end:], firstNewLine
}
