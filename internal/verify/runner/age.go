package runner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
)

// OlderNote ends the message of a fault that the change did not introduce.
const OlderNote = " (older than this change)"

// excuseOlder leaves as errors only the faults that are new. Older ones become
// warnings in the files that the change touched, and are left out elsewhere.
func (r *run) excuseOlder(ctx context.Context) error {
	for _, j := range r.jobs {
		if r.Change != nil && !j.Check.NoBaseline {
			j.outcome.Findings = slices.DeleteFunc(j.outcome.Findings, func(f checks.Finding) bool {
				return !isError(f) && !r.touched(j, f.File)
			})
		}
		j.old = make([]bool, len(j.outcome.Findings))
	}
	if r.Change != nil {
		r.each(func(j *job) bool {
			mayBeOld := func(finding checks.Finding) bool { return r.mayBeOld(j, finding) }
			return !j.Check.NoBaseline && slices.ContainsFunc(j.outcome.Findings, mayBeOld)
		}, func(j *job) { r.compareWithBaseline(ctx, j) })
	}
	if err := r.markAccepted(); err != nil {
		return err
	}
	published := r.published(ctx)
	for _, j := range r.jobs {
		r.demote(j, published)
		if j.ageUnknown != "" && j.outcome.failed() {
			j.outcome.Incomplete = append(j.outcome.Incomplete,
				"some errors may be older than the change, as the files before it could not be checked: "+j.ageUnknown)
		}
	}
	return nil
}

func (r *run) compareWithBaseline(ctx context.Context, j *job) {
	before, err := r.now.Before()
	past := outcome{err: err}
	if err == nil {
		past = r.attempt(ctx, j, before, r.baselineFiles(j))
	}
	if past.err != nil {
		j.ageUnknown = past.err.Error()
		return
	}
	if j.ageUnknown = past.Skipped; past.Skipped == "" {
		j.compared = past.Examined
	}
	r.markOlder(j, past, before)
}

func (r *run) mayBeOld(j *job, finding checks.Finding) bool {
	return isError(finding) && !finding.New && !r.isNewTo(j, finding.File)
}

// isNewTo reports whether the change added a file, or moved it in from where the job's rules do not apply.
func (r *run) isNewTo(j *job, name string) bool {
	file := r.changed[name]
	return file.Kind == checks.Added || file.Kind == checks.Renamed && j.covers(name) && !j.covers(file.From)
}

// touched reports whether a file is part of the change or was asked for by
// name. A finding about no file concerns them all.
func (r *run) touched(j *job, name string) bool {
	_, changed := r.changed[name]
	return changed || has(j.artifacts, name) || name == ""
}

// oldName returns the name that a file had in the baseline.
func (r *run) oldName(name string) string { return cmp.Or(r.changed[name].From, name) }

// baselineFiles returns the fewest files whose check settles the age of a job's errors.
func (r *run) baselineFiles(j *job) []string {
	var names []string
	for _, finding := range j.outcome.Findings {
		if !r.mayBeOld(j, finding) {
			continue
		}
		if j.widened || !has(j.files, finding.File) && j.affectedBy == nil {
			names = slices.Clone(j.files) // It rests on other files, which the check read on the way.
			break
		}
		names = append(names, finding.File)
	}
	hasNoPast := func(name string) bool { return name == "" || r.isNewTo(j, name) }
	names = slices.DeleteFunc(names, hasNoPast)
	for i, name := range names {
		names[i] = r.oldName(name)
	}
	for _, file := range r.Change.Files {
		if j.widened && file.Kind != checks.Added && j.covers(file.OldPath()) {
			names = append(names, file.OldPath()) // Also those that are gone.
		}
	}
	return sorted(names)
}

// markOlder marks each error that the baseline has too. Each past error accounts
// for one: first for one on a line that reads the same, so that of two equal
// faults the added one is called new.
func (r *run) markOlder(j *job, past outcome, before *checks.Tree) {
	type fault struct{ file, rule, key string }
	type placed struct {
		fault
		line string
	}
	identify := func(file string, f checks.Finding) fault { return fault{file, f.Rule, cmp.Or(f.Key, f.Message)} }
	left, leftOnLine := map[fault]int{}, map[placed]int{}
	for _, finding := range past.errors() {
		id := identify(finding.File, finding)
		left[id]++
		leftOnLine[placed{id, sourceLine(before, finding.File, finding.Line)}]++
	}
	// An edit of a silenced line takes the approval from its comment, but does
	// not make the fault new.
	unsilenced := map[fault]int{}
	for _, finding := range past.Silenced {
		unsilenced[identify(finding.File, finding)]++
	}
	for _, finding := range j.outcome.Silenced {
		unsilenced[identify(r.oldName(finding.File), finding)]--
	}
	for _, finding := range j.outcome.Findings {
		id := identify(r.oldName(finding.File), finding)
		if r.Env.Unapproved[finding.File] != nil && unsilenced[id] > 0 {
			unsilenced[id]--
			left[id]++
		}
	}
	for _, sameLine := range []bool{true, false} {
		for i, finding := range j.outcome.Findings {
			id := identify(r.oldName(finding.File), finding)
			if j.old[i] || left[id] == 0 || !r.mayBeOld(j, finding) {
				continue
			}
			place := placed{id, sourceLine(r.now, finding.File, finding.Line)}
			if !sameLine || leftOnLine[place] > 0 {
				j.old[i] = true
				left[id]--
				leftOnLine[place]--
			}
		}
	}
}

// published returns those of the files with older faults that readers meet for
// the first time. If a check cannot tell, that is all of them.
func (r *run) published(ctx context.Context) (published []string) {
	var files []string
	for _, j := range r.jobs {
		for i, finding := range j.outcome.Findings {
			if r.Change != nil && j.old[i] && finding.File != "" {
				files = append(files, finding.File)
			}
		}
	}
	files = sorted(files)
	for _, check := range r.Config.Catalog {
		if check.Publishes == nil || len(files) == 0 {
			continue
		}
		answer := make(chan []string, 1)
		pass := &checks.Pass{Tree: r.now, Check: check, Files: slices.Clone(files), Options: config.Use(check).Options}
		asked := r.call(ctx, DefaultTimeout, pass, func(ctx context.Context, pass *checks.Pass) error {
			names, err := check.Publishes(ctx, pass)
			answer <- names
			return err
		})
		if asked.err != nil {
			for _, j := range r.jobs {
				j.ageUnknown = cmp.Or(j.ageUnknown, asked.err.Error())
			}
			return files
		}
		published = append(published, <-answer...)
	}
	return sorted(published)
}

func (r *run) demote(j *job, published []string) {
	var kept []checks.Finding
	for i, finding := range j.outcome.Findings {
		old := j.old[i] && !has(published, finding.File)
		if old {
			finding.Severity, finding.Message = checks.Warning, finding.Message+OlderNote
		}
		if !old || r.Change == nil || r.touched(j, finding.File) {
			kept = append(kept, finding)
			if old && finding.Unread && r.Change != nil {
				j.outcome.Incomplete = append(j.outcome.Incomplete,
					finding.File+" cannot be read, so it was not judged")
			}
		}
	}
	j.outcome.Findings, j.old = kept, nil
}

// IsOlder reports whether a finding of a result is older than the change, or accepted.
func IsOlder(finding checks.Finding) bool { return strings.HasSuffix(finding.Message, OlderNote) }
