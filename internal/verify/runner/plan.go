package runner

import (
	"context"
	"reflect"
	"slices"

	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/config"
)

// plan finds the jobs that the request's files call for, in the order of the rules.
func (r *run) plan(ctx context.Context) (err error) {
	r.jobs = r.allJobs()
	if err := r.validateOnly(); err != nil || len(r.jobs) == 0 {
		return err
	}
	if r.subjects, err = r.listSubjects(ctx); err != nil {
		return err
	}
	if r.Env.Quick {
		r.Env.Touched = r.subjects
	}
	found := make([]subject, len(r.subjects))
	parallel.For(len(found), func(i int) { found[i] = r.lookAt(r.subjects[i]) })
	for _, s := range found {
		r.assign(s)
	}
	for _, j := range r.jobs {
		if j.affectedBy != nil && r.Change != nil && len(r.Change.Outside) > 0 {
			j.readsAnything = true
		}
		r.guardSettings(j)
		r.guardRecipe(j)
		if err := r.widen(ctx, j); err != nil {
			return err
		}
	}
	r.jobs = slices.DeleteFunc(r.jobs, func(j *job) bool { return len(j.artifacts) == 0 && !j.readsAnything })
	if r.Stage == All {
		return r.noteIdleGlobs(ctx)
	}
	return nil
}

func (r *run) allJobs() (jobs []*job) {
	for _, rule := range r.rules.list() {
		if r.Stage == Commit && rule.When != config.Commit {
			continue
		}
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
		waiting:       r.Stage == Edit && (rule.When == config.Stop || rule.When == config.Commit),
		fix:           rule.Fix,
		managed:       rule.Managed,
	}}
	if use.Check.Restrict != nil && !trusted {
		j.Options = use.Check.Restrict(use.Options)
	}
	j.affectedBy = r.rules.affectedBy(j.CheckUse)
	switch {
	case use.Check.StartsProgram && !trusted:
		j.forbidden = "held back: it starts a program that the project names, and the project is not trusted; " +
			"the person can review and accept it with `gatepost trust`"
	case use.Check.Network && r.Env.Offline:
		j.forbidden = "offline: it needs the network"
	}
	return j
}

// subject is a file, and which of the run's jobs cover it. exists is known only if one does.
type subject struct {
	name    string
	covered []bool
	exists  bool
}

func (r *run) lookAt(name string) subject {
	covered := make([]bool, len(r.jobs))
	for i, j := range r.jobs {
		covered[i] = j.covers(name)
	}
	return subject{name, covered, slices.Contains(covered, true) && r.exists(name)}
}

// assign gives a file to each job that has to look at it.
func (r *run) assign(s subject) {
	name := s.name
	for i, j := range r.jobs {
		matched := s.covered[i] && !r.prefersTwin(j, name)
		readsBeyond := j.affectedBy != nil && r.Change != nil
		switch {
		case matched && s.exists:
			j.files, j.artifacts = append(j.files, name), append(j.artifacts, name)
		case matched && (readsBeyond || j.runsOnDeletion()):
			j.deleted, j.artifacts = append(j.deleted, name), append(j.artifacts, name)
		case readsBeyond && j.affectedBy(name), r.Change != nil && rechecksOn(j.CheckUse, name):
			j.artifacts = append(j.artifacts, name)
		}
		if j.affectedBy != nil && !r.Env.Quick && !j.readsAnything {
			j.readsAnything = r.Change != nil || r.askedForAll() || j.affectedBy(name)
		}
	}
}

func (j *job) runsOnDeletion() bool {
	return j.Check.RunsOnDeletion != nil && j.Check.RunsOnDeletion(j.Options)
}

// guardSettings keeps a program from running on a script or settings whose change
// is not approved. One that needs no files runs again when they have changed.
func (r *run) guardSettings(j *job) {
	for _, name := range r.changedProgramSettings(j) {
		isThisFile := func(c CheckChange) bool { return c.File == name && c.Line == 0 && !c.ofRecipe }
		unapproved := slices.ContainsFunc(r.unapproved.changes, isThisFile)
		if unapproved && j.forbidden == "" {
			j.forbidden = "it obeys " + name + ", and no person has approved the change to that file"
		}
		if has(r.subjects, name) && (unapproved || j.runsOnDeletion()) {
			j.artifacts = sorted(append(j.artifacts, name))
		}
	}
}

// widen gives a job all the files that it matches if the change touched a file
// by which it judges them.
func (r *run) widen(ctx context.Context, j *job) error {
	rechecks := func(name string) bool { return rechecksOn(j.CheckUse, name) }
	if r.Change == nil || !slices.ContainsFunc(r.subjects, rechecks) {
		return nil
	}
	j.widened = true
	all, err := r.projectFiles(ctx)
	j.files = sorted(slices.DeleteFunc(slices.Concat(all, j.files), func(name string) bool { return !j.covers(name) }))
	return err
}
