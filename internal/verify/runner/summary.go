package runner

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/secret"
)

func (r *run) summarize(hashes map[string]string) Result {
	result := Result{Status: Skipped, Checks: []CheckResult{}, Findings: append([]checks.Finding{}, r.remarks...)}
	if r.missed {
		result.Status = Incomplete
	}
	for _, j := range r.jobs {
		j.applyOnFailure()
	}
	r.noteUnexamined()
	dropRepeats(r.jobs)
	failed := slices.ContainsFunc(r.jobs, func(j *job) bool { return j.outcome.failed() })
	for _, j := range r.jobs {
		if j.absent {
			continue
		}
		if j.outcome.Blocked && j.outcome.err == nil && !failed && !j.warnOnFailure {
			j.outcome.err = errors.New(j.outcome.Skipped)
		}
		result.Status = Graver(result.Status, j.status())
		if j.waiting {
			result.Waiting = append(result.Waiting, secret.Redact(j.title()))
			continue
		}
		if j.examinedNothing() && len(j.unexamined) == 0 {
			continue // Its files are of a kind that other checks read.
		}
		result.Checks = append(result.Checks, j.result())
		result.Findings = append(result.Findings, j.outcome.Findings...)
		for _, finding := range j.outcome.Silenced {
			if r.Change == nil || r.touched(j, finding.File) {
				result.SilencedAt = append(result.SilencedAt, Silenced{finding.File, finding.Line, finding.Check})
			}
		}
	}
	makeSafe(r.now, result.Findings)
	slices.SortFunc(result.Findings, compareFindings)
	same := func(a, b checks.Finding) bool { return compareFindings(a, b) == 0 }
	result.Findings = slices.CompactFunc(result.Findings, same)
	slices.SortFunc(result.SilencedAt, func(a, b Silenced) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Check, b.Check))
	})
	result.Silenced, result.Unapproved = len(result.SilencedAt), r.unapproved.list()
	result.failForLosses()
	result.Artifacts, result.Expires = r.artifacts(hashes), r.inputs.expires
	if !r.PrintOnly {
		result.Inputs = r.inputPaths()
	}
	return result
}

func compareFindings(a, b checks.Finding) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Check, b.Check), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message),
		cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Help, b.Help))
}

// Graver returns the status that says more. A failure outranks a check that
// broke, because there is then certainly work to do.
func Graver(a, b Status) Status {
	order := []Status{Skipped, Verified, Incomplete, Errored, Failed}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

func (j *job) applyOnFailure() {
	if j.warnOnFailure {
		for i := range j.outcome.Findings {
			j.outcome.Findings[i].Severity = checks.Warning
		}
	}
}

// dropRepeats leaves a fault that several checks stumble on to the one that
// explains it. The others still count as failed.
func dropRepeats(jobs []*job) {
	explainers := map[string][]*checks.Check{}
	for _, j := range jobs {
		for _, finding := range j.outcome.Findings {
			if j.Check.Explains != "" && isError(finding) && !slices.Contains(explainers[finding.File], j.Check) {
				explainers[finding.File] = append(explainers[finding.File], j.Check)
			}
		}
	}
	for _, j := range jobs {
		j.outcome.Findings = slices.DeleteFunc(j.outcome.Findings, func(finding checks.Finding) bool {
			explains := func(c *checks.Check) bool { return strings.HasPrefix(finding.Key, c.Explains) }
			repeat := isError(finding) && j.Check.Explains == "" &&
				slices.ContainsFunc(explainers[finding.File], explains)
			if repeat {
				j.outcome.elsewhere = append(j.outcome.elsewhere, finding)
			}
			return repeat
		})
	}
}

// status is what the whole run's status would be if this were its only job.
func (j *job) status() Status {
	switch o := &j.outcome; {
	case o.failed():
		return Failed
	case o.err != nil && !j.warnOnError:
		return Errored
	case !j.complete(), len(j.unexamined) > 0:
		return Incomplete
	case len(j.artifacts) == 0, j.examinedNothing():
		return Skipped
	default:
		return Verified
	}
}

func (j *job) result() CheckResult {
	o := &j.outcome
	result := CheckResult{
		Check: j.Check.Name, Name: safe(label(j.CheckUse)), Status: CheckPassed,
		Reason: strings.Join(o.Incomplete, "; "), DurationMS: j.elapsed.Milliseconds(),
	}
	skipped := cmp.Or(j.forbidden, o.Skipped)
	if len(j.unexamined) > 0 {
		result.Reason = unexaminedReason(j.unexamined)
		if j.examinedNothing() {
			skipped = result.Reason
		}
	}
	switch {
	case o.err != nil:
		result.Status, result.Reason = CheckErrored, o.err.Error()
	case o.failed():
		result.Status = CheckFailed
	case skipped != "":
		result.Status, result.Reason = CheckSkipped, skipped
	}
	result.Reason = safe(result.Reason)
	for _, note := range o.Notes {
		result.Notes = append(result.Notes, checks.Note{File: note.File, Text: safe(note.Text)})
	}
	slices.SortFunc(result.Notes, func(a, b checks.Note) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Text, b.Text))
	})
	if o.Command != nil {
		result.Command, result.ExitCode = secret.RedactArgs(o.Command), &o.ExitCode
	}
	return result
}
