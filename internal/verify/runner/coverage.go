package runner

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/project"
)

// addFilesRead makes artifacts of the changed files that a check turned out to
// read, such as one that a template includes.
func (r *run) addFilesRead() {
	roots := []string{r.Env.Root, project.Resolve(r.Env.Root)}
	for _, j := range r.jobs {
		if !j.readsAnything || r.Change == nil {
			continue
		}
		for _, name := range slices.Concat(j.outcome.Examined, j.outcome.Used) {
			if name = r.subjectNamed(name, roots); name != "" {
				j.artifacts = append(j.artifacts, name)
				j.outcome.Examined = append(j.outcome.Examined, name)
			}
		}
		j.artifacts, j.outcome.Examined = sorted(j.artifacts), sorted(j.outcome.Examined)
	}
}

// subjectNamed returns the subject that a name or absolute path means, if any.
func (r *run) subjectNamed(path string, roots []string) string {
	for _, root := range roots {
		name := path
		if filepath.IsAbs(path) {
			name, _ = filepath.Rel(root, path) // One on another drive is no subject.
		}
		if name = filepath.ToSlash(name); has(r.subjects, name) {
			return name
		}
	}
	return ""
}

// dropUnconcerned removes the checks that ran only in case they read one of the
// files, and turned out not to. They say nothing about them, good or bad.
func (r *run) dropUnconcerned() {
	// Checks that share a build name its files once, for all of them.
	named := slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool {
		return !j.readsAnything || len(j.outcome.Used) == 0 || r.askedForAll()
	})
	r.jobs = slices.DeleteFunc(r.jobs, func(j *job) bool {
		o := &j.outcome
		if len(j.artifacts) > 0 || len(o.Findings) > 0 || o.cutShort {
			return false
		}
		// It stopped early, but on files that are known and that the change left alone.
		explains := func(other *job) bool { return o.err == nil || fmt.Sprint(other.outcome.err) == o.err.Error() }
		return !j.runnable() || j.finished() || slices.ContainsFunc(named, explains)
	})
}

// noteUnexamined finds the matched files that no check examined. A job that
// left something undone keeps its files unverified for a reason of its own.
func (r *run) noteUnexamined() {
	accounted := map[string]bool{}
	for _, j := range r.jobs {
		for _, name := range j.artifacts {
			if !j.absent && (!j.complete() || j.examined(name)) {
				accounted[name] = true
			}
		}
	}
	for _, j := range r.jobs {
		if j.complete() {
			isAccounted := func(name string) bool { return accounted[name] }
			j.unexamined = slices.DeleteFunc(slices.Clone(j.artifacts), isAccounted)
		}
	}
}

// examined reports whether a job judged one of its artifacts. Those that it was
// not given to read, such as deleted ones, it judged by running at all.
func (j *job) examined(name string) bool { return !has(j.files, name) || has(j.outcome.Examined, name) }

// examinedNothing reports whether a job ran and judged none of its artifacts.
func (j *job) examinedNothing() bool {
	return j.complete() && len(j.outcome.Findings) == 0 && !slices.ContainsFunc(j.artifacts, j.examined)
}

func unexaminedReason(names []string) string {
	const shown = 3
	list := strings.Join(names[:min(len(names), shown)], ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return "no check examined " + list + "; narrow the rule's globs, or add a check that reads such files"
}
