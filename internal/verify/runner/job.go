package runner

import (
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/config"
)

// DefaultTimeout bounds one attempt of a check whose rule sets no timeout.
const DefaultTimeout = 5 * time.Minute

// job is one call of a check. Rules that use a check in the same way share one.
type job struct {
	config.CheckUse
	terms
	matches []config.Match
	// affectedBy is nil if the check reads only its matched files.
	affectedBy func(name string) bool
	// readsAnything has the check run even if no file is known to concern it.
	readsAnything bool
	// widened says that it has all its files, because they are judged by one that changed.
	widened bool

	// files are the existing files that matched, and deleted the others.
	files, deleted []string
	// artifacts also holds the other files whose state rests on this job.
	artifacts []string
	// unexamined holds the files that neither this job nor another examined.
	unexamined []string

	outcome outcome
	elapsed time.Duration

	// old says of each finding whether it is older than the change.
	old []bool
	// compared holds the files that were examined in the baseline, and
	// ageUnknown says why that could not be done.
	compared   []string
	ageUnknown string
}

// terms is what a rule and the request say about how a check is run.
type terms struct {
	timeout                    time.Duration
	retry                      int
	warnOnError, warnOnFailure bool
	fix                        bool
	// managed jobs come from managed settings, and nothing in the project lifts their findings.
	managed bool
	// absent jobs were not asked for, and waiting ones are left for the stop.
	absent, waiting bool
	// forbidden is the reason why the check may not run.
	forbidden string
}

func (j *job) runnable() bool { return !j.absent && !j.waiting && j.forbidden == "" }

// complete reports whether the check left nothing undone.
func (j *job) complete() bool { return j.finished() && len(j.outcome.Incomplete) == 0 }

// finished reports whether the check ran to its end.
func (j *job) finished() bool { return j.runnable() && j.outcome.err == nil && j.outcome.Skipped == "" }

func (j *job) covers(name string) bool {
	outside := strings.HasPrefix(name, "../")
	return !outside && slices.ContainsFunc(j.matches, func(m config.Match) bool { return m.Matches(name) })
}

func (j *job) title() string { return title(j.Check.Name, label(j.CheckUse)) }

func label(use config.CheckUse) string {
	if use.Check.Label == nil {
		return ""
	}
	return use.Check.Label(use.Options)
}
