package runner

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/suggest"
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

	// files are the existing files that matched, and deleted the others.
	files, deleted []string
	// artifacts also holds the other files whose state rests on this job.
	artifacts []string

	outcome outcome
	elapsed time.Duration
}

// terms is what a rule and the request say about how a check is run.
type terms struct {
	timeout                    time.Duration
	retry                      int
	warnOnError, warnOnFailure bool
	// absent jobs were not asked for, and waiting ones are left for the stop.
	absent, waiting bool
	// held is the reason why the check may not run.
	held string
}

func (j *job) runnable() bool { return !j.absent && !j.waiting && j.held == "" }

func (j *job) covers(name string) bool {
	return slices.ContainsFunc(j.matches, func(m config.Match) bool { return m.Matches(name) })
}

func (j *job) title() string { return title(j.Check.Name, label(j.CheckUse)) }

func label(use config.CheckUse) string {
	if use.Check.Label == nil {
		return ""
	}
	return use.Check.Label(use.Options)
}

// plan returns the jobs that the request's files call for, in the order of the rules.
func (r *run) plan(ctx context.Context) ([]*job, error) {
	jobs := r.jobs()
	if err := r.validateOnly(jobs); err != nil || len(jobs) == 0 {
		return nil, err
	}
	subjects, err := r.subjects(ctx)
	if err != nil {
		return nil, err
	}
	if r.Env.Quick {
		r.Env.Touched = subjects
	}
	for _, name := range subjects {
		r.assign(jobs, name)
	}
	if err := r.widen(ctx, jobs, subjects); err != nil {
		return nil, err
	}
	if r.Stage == All {
		err = r.noteIdleGlobs(ctx, subjects)
	}
	return slices.DeleteFunc(jobs, func(j *job) bool { return len(j.artifacts) == 0 }), err
}

func (r *run) jobs() (jobs []*job) {
	for _, rule := range r.rules.list() {
		for _, use := range rule.Checks {
			next := r.newJob(rule, use)
			i := slices.IndexFunc(jobs, func(j *job) bool {
				return j.Check == next.Check && j.terms == next.terms && reflect.DeepEqual(j.Options, next.Options)
			})
			if i < 0 {
				i, jobs = len(jobs), append(jobs, next)
			}
			jobs[i].matches = append(jobs[i].matches, rule.Match)
		}
	}
	return jobs
}

func (r *run) newJob(rule config.Rule, use config.CheckUse) *job {
	trusted := r.Env.Trusted || rule.Personal || rule.Trusted
	j := &job{CheckUse: use, terms: terms{
		timeout:       rule.Timeout.Or(DefaultTimeout),
		retry:         rule.Retry,
		warnOnError:   trusted && rule.OnError == config.Warn,
		warnOnFailure: trusted && rule.OnFailure == config.Warn,
		absent:        !r.selected(use),
		waiting:       r.Stage == Edit && rule.When == config.Stop,
	}}
	if use.Check.Restrict != nil && !trusted {
		j.Options = use.Check.Restrict(use.Options)
	}
	j.affectedBy = r.rules.affectedBy(j.CheckUse)
	switch {
	case use.Check.StartsProgram && !trusted:
		j.held = "held back: it starts a program that the project names, and the project is not trusted; " +
			"the person can review and accept it with `gatepost trust`"
	case use.Check.Network && r.Env.Offline:
		j.held = "offline: it needs the network"
	}
	return j
}

// assign gives a file to each job that has to look at it.
func (r *run) assign(jobs []*job, name string) {
	var exists, examined bool
	for _, j := range jobs {
		matched := j.covers(name)
		if matched && !examined {
			exists, examined = r.exists(name), true
		}
		readsBeyond := j.affectedBy != nil && r.Change != nil
		switch {
		case matched && exists:
			j.files, j.artifacts = append(j.files, name), append(j.artifacts, name)
		case matched && (readsBeyond || j.Check.RunsOnDeletion != nil && j.Check.RunsOnDeletion(j.Options)):
			j.deleted, j.artifacts = append(j.deleted, name), append(j.artifacts, name)
		case readsBeyond && j.affectedBy(name), r.Change != nil && rechecksOn(j.CheckUse, name):
			j.artifacts = append(j.artifacts, name)
		}
	}
}

// widen gives a job all the files that it matches if the change touched a file
// by which it judges them.
func (r *run) widen(ctx context.Context, jobs []*job, subjects []string) error {
	for _, j := range jobs {
		if r.Change == nil || !slices.ContainsFunc(subjects, func(name string) bool { return rechecksOn(j.CheckUse, name) }) {
			continue
		}
		all, err := r.projectFiles(ctx)
		if err != nil {
			return err
		}
		all = slices.DeleteFunc(slices.Concat(all, j.files), func(name string) bool { return !j.covers(name) })
		slices.Sort(all)
		j.files = slices.Compact(all)
	}
	return nil
}

func (r *run) selected(use config.CheckUse) bool {
	return len(r.Only) == 0 || slices.ContainsFunc(r.Only, func(name string) bool { return answersTo(use, name) })
}

func answersTo(use config.CheckUse, name string) bool {
	name = strings.TrimSpace(name)
	return name != "" && (strings.EqualFold(name, use.Check.Name) || strings.EqualFold(name, label(use)))
}

// validateOnly refuses a name that no check has, and notes one that no rule uses.
func (r *run) validateOnly(jobs []*job) error {
	for _, name := range r.Only {
		if slices.ContainsFunc(jobs, func(j *job) bool { return answersTo(j.CheckUse, name) }) {
			continue
		}
		var known []string
		for _, check := range r.Config.Catalog {
			known = append(known, check.Name)
		}
		for _, j := range jobs {
			if label := label(j.CheckUse); label != "" {
				known = append(known, label)
			}
		}
		nearest, _ := suggest.Nearest(name, known)
		if !strings.EqualFold(strings.TrimSpace(name), nearest) {
			return fmt.Errorf("unknown check %q; did you mean %q?", name, nearest)
		}
		r.remarks = append(r.remarks, checks.Finding{
			Check: ConfigCheck, Severity: checks.Warning,
			Message: "no rule uses " + nearest + ", so it did not run", Help: "add it to a rule under after_tool in gatepost.yaml",
		})
	}
	return nil
}
