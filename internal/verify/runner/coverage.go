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

// unconcerned reports whether a check that ran only in case it reads one of the
// files has turned out not to. It then says nothing about them, good or bad.
func (j *job) unconcerned() bool {
	switch o := &j.outcome; {
	case len(j.artifacts) > 0 || len(o.Findings) > 0:
		return false
	case !j.runnable():
		return true
	case o.err != nil || o.Skipped != "":
		// It stopped, but on files that it has named and that the change left alone.
		return !j.askedForAll && !o.cutShort && len(o.Used) > 0
	default:
		return true
	}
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
