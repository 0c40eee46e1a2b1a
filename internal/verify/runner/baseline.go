package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/gatepost/gatepost/checks"
)

// weighAge leaves as errors only the faults that the change introduced. Older
// ones become warnings in the files it touched, and go elsewhere.
func (r *run) weighAge(ctx context.Context, jobs []*job, now *checks.Tree) {
	for _, j := range jobs {
		if !j.Check.NoBaseline {
			j.outcome.Findings = slices.DeleteFunc(j.outcome.Findings, func(f checks.Finding) bool {
				return !isError(f) && !r.touched(j, f.File)
			})
		}
	}
	inDoubt := func(j *job) bool { return !j.Check.NoBaseline && slices.ContainsFunc(j.outcome.Findings, r.mayBeOld) }
	r.each(jobs, inDoubt, func(j *job) {
		before, err := now.Before()
		past := outcome{err: err}
		if err == nil {
			past = attempt(ctx, j, before, r.baselineFiles(j))
		}
		if past.err != nil {
			past.Findings, past.Skipped = nil, past.err.Error()
		}
		r.demote(j, r.older(j.outcome.Findings, past.Findings, now, before))
		if past.Skipped != "" && j.outcome.failed() {
			j.outcome.Incomplete = append(j.outcome.Incomplete,
				"some errors may be older than the change, as the files before it could not be checked: "+past.Skipped)
		}
	})
}

func (r *run) mayBeOld(finding checks.Finding) bool {
	return isError(finding) && !finding.New && r.changed[finding.File].Kind != checks.Added
}

// touched reports whether a file is part of the change or was asked for by
// name. A finding about no file concerns them all.
func (r *run) touched(j *job, name string) bool {
	_, changed := r.changed[name]
	_, asked := slices.BinarySearch(j.artifacts, name)
	return changed || asked || name == ""
}

// oldName returns the name that a file had in the baseline.
func (r *run) oldName(name string) string {
	if file := r.changed[name]; file.Kind == checks.Renamed {
		return file.From
	}
	return name
}

// baselineFiles returns the fewest files whose check settles the age of a job's errors.
func (r *run) baselineFiles(j *job) []string {
	var names []string
	for _, finding := range j.outcome.Findings {
		if !r.mayBeOld(finding) {
			continue
		}
		if _, matched := slices.BinarySearch(j.files, finding.File); !matched && j.affectedBy == nil {
			names = slices.Clone(j.files) // It showed in a file that the check read on the way.
			break
		}
		names = append(names, finding.File)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || r.changed[name].Kind == checks.Added })
	for i, name := range names {
		names[i] = r.oldName(name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// older says of each present finding whether it is an error that the baseline
// has too. Each past error accounts for one: first for one on a line that
// reads the same, so that of two equal faults the added one is called new.
func (r *run) older(present, past []checks.Finding, now, before *checks.Tree) []bool {
	type fault struct{ file, rule, key string }
	type placed struct {
		fault
		line string
	}
	identify := func(file string, f checks.Finding) fault { return fault{file, f.Rule, cmp.Or(f.Key, f.Message)} }
	left, leftOnLine := map[fault]int{}, map[placed]int{}
	for _, finding := range past {
		if isError(finding) {
			id := identify(finding.File, finding)
			left[id]++
			leftOnLine[placed{id, sourceLine(before, finding.File, finding.Line)}]++
		}
	}
	old := make([]bool, len(present))
	for _, sameLine := range []bool{true, false} {
		for i, finding := range present {
			id := identify(r.oldName(finding.File), finding)
			if old[i] || left[id] == 0 || !r.mayBeOld(finding) {
				continue
			}
			if place := (placed{id, sourceLine(now, finding.File, finding.Line)}); !sameLine || leftOnLine[place] > 0 {
				old[i] = true
				left[id]--
				leftOnLine[place]--
			}
		}
	}
	return old
}

// OlderNote ends the message of a fault that the change did not introduce.
const OlderNote = " (older than this change)"

func (r *run) demote(j *job, old []bool) {
	var kept []checks.Finding
	for i, finding := range j.outcome.Findings {
		if old[i] {
			finding.Severity, finding.Message = checks.Warning, finding.Message+OlderNote
		}
		if !old[i] || r.touched(j, finding.File) {
			kept = append(kept, finding)
		}
	}
	j.outcome.Findings = kept
}
