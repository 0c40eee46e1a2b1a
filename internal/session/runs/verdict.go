package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// The events of a ledger that belong to a verdict.
const (
	// BaselineEvent is the moment at which the run's baseline was taken.
	BaselineEvent event.Kind = "baseline"
	// VerdictEvent is the result of all rules on the whole tree.
	VerdictEvent event.Kind = "verdict"
	// SilencedEvent is a finding that a comment took out of the verdict before it.
	SilencedEvent event.Kind = "silenced"
	// PublishingEvent says that the content of an external write is about to be checked.
	PublishingEvent event.Kind = "publishing"
)

// maxSilenced bounds the silenced findings that a verdict lists.
const maxSilenced = 100

// Judgement is what all rules said about the run's trees.
type Judgement struct {
	Status runner.Status
	// Reason says why there are no results.
	Reason  string
	Results []runner.Result
	// Bases hold what each result rests on.
	Bases []snapshot.Basis
	// Instant says that no check had to run, so that the trees have had no time to change.
	Instant bool
}

// Verdict is a judgement as the ledger has it.
type Verdict struct {
	Status runner.Status `json:"status"`
	// Content is a hash over everything that the checks read.
	Content string `json:"content,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Silenced names the findings that comments removed.
	Silenced []string `json:"silenced,omitempty"`
	// Overtaken says that a change was recorded after it.
	Overtaken bool `json:"overtaken,omitempty"`
}

func (r *Run) basesFile() string { return filepath.Join(r.dir, "basis.json") }

func contentOf(bases []snapshot.Basis) string {
	encoded, _ := json.Marshal(bases) // They hold only text.
	return checksum.Of(encoded)
}

// RecordVerdict replaces the run's artifacts and their states by the judgement's.
// Nothing else makes a run verified.
func (r *Run) RecordVerdict(ctx context.Context, j Judgement) error {
	work, err := r.Work()
	if err != nil {
		return err
	}
	entry := ledger.Entry{Event: VerdictEvent, Status: string(j.Status), Result: j.Reason}
	if j.Reason != "" {
		return r.Append(ctx, entry)
	}
	entry.SHA256 = contentOf(j.Bases)
	if j.Instant {
		r.justSeen = entry.SHA256
	}
	last := cmp.Or(work.Verdict, &Verdict{Status: runner.Skipped, Content: entry.SHA256})
	if last.Status == j.Status && last.Content == entry.SHA256 && !last.Overtaken &&
		(work.Verdict != nil || len(work.Artifacts) == 0) {
		return nil
	}
	if err := store.Write(r.basesFile(), j.Bases); err != nil {
		return err
	}
	var entries, silenced []ledger.Entry
	for _, result := range j.Results {
		entries = append(entries, Checked(result)...)
		for _, finding := range result.Findings {
			if finding.Severity == checks.Error {
				entry.Result = cmp.Or(entry.Result, findingLine(finding))
			}
		}
		for _, s := range result.SilencedAt {
			silenced = append(silenced, ledger.Entry{Event: SilencedEvent, Check: s.Check,
				Subject: fmt.Sprintf("%s:%d", s.File, s.Line)})
		}
	}
	var dropped []ledger.Entry
	gone := maps.Clone(work.Artifacts)
	for _, e := range entries {
		if e.Event == ledger.Artifact {
			delete(gone, redact(e).Subject)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		dropped = append(dropped, Dropped(name))
	}
	silenced = silenced[:min(len(silenced), maxSilenced)]
	return r.Append(ctx, slices.Concat(dropped, entries, []ledger.Entry{entry}, silenced)...)
}

// VerdictStands reports whether the run has a verdict, and nothing that its checks read has changed since.
func (r *Run) VerdictStands() bool {
	work, err := r.Work()
	if err != nil || work.Verdict == nil || work.Verdict.Overtaken {
		return false
	}
	content := work.Verdict.Content
	if content != "" && content == r.justSeen {
		return true
	}
	bases, err := store.Read[[]snapshot.Basis](r.basesFile())
	return err == nil && contentOf(bases) == content &&
		!slices.ContainsFunc(bases, func(basis snapshot.Basis) bool {
			return !basis.Stands(context.Background(), r.seen)
		})
}

// Damaged reports whether lines of the ledger were changed or lost, or it cannot be read.
func (r *Run) Damaged(ctx context.Context) bool {
	_, faults, err := r.Verify(ctx)
	return err != nil || len(faults) > 0
}
