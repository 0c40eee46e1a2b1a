package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/suggest"
	"github.com/gatepost/gatepost/internal/config"
)

func (r *run) selected(use config.CheckUse) bool {
	return len(r.Only) == 0 || slices.ContainsFunc(r.Only, func(name string) bool { return answersTo(use, name) })
}

func answersTo(use config.CheckUse, name string) bool {
	name = strings.TrimSpace(name)
	return name != "" && (strings.EqualFold(name, use.Check.Name) || strings.EqualFold(name, label(use)))
}

// validateOnly refuses a name that no check has, and notes one that no rule uses.
func (r *run) validateOnly() error {
	for _, name := range r.Only {
		if slices.ContainsFunc(r.jobs, func(j *job) bool { return answersTo(j.CheckUse, name) }) {
			continue
		}
		var known []string
		for _, check := range r.Config.Catalog {
			known = append(known, check.Name)
		}
		for _, j := range r.jobs {
			if label := label(j.CheckUse); label != "" {
				known = append(known, label)
			}
		}
		nearest := suggest.Nearest(name, known)
		if !strings.EqualFold(strings.TrimSpace(name), nearest) {
			return fmt.Errorf("unknown check %q; did you mean %q?", name, nearest)
		}
		r.missed = true
		r.remark("", "no rule uses "+nearest+", so it did not run",
			"add it to a rule under after_tool in gatepost.yaml")
	}
	return nil
}
