package runner

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/config"
)

// recipeChange returns what the change does to the [checks.Recipe] of a check, if anything.
func (r *run) recipeChange(use config.CheckUse) (CheckChange, bool) {
	if r.Change == nil || use.Check.Recipe == nil {
		return CheckChange{}, false
	}
	now := use.Check.Recipe(use.Options, r.now)
	changed := slices.DeleteFunc(withoutRenames(r.Change.Files), func(file checks.ChangedFile) bool {
		return !slices.Contains(now.Files, file.Path)
	})
	if len(changed) == 0 {
		return CheckChange{}, false
	}
	var earlier []string // If they cannot be read, all steps are new.
	// The run's own baseline must not be made yet, as it would keep the settings that are not approved.
	if before, err := (&checks.Tree{Env: checks.Env{Root: r.Env.Root}, Change: r.Change}).Before(); err == nil {
		earlier = use.Check.Recipe(use.Options, before).Steps
	}
	if slices.Equal(earlier, now.Steps) {
		return CheckChange{}, false
	}
	what := "now runs "
	steps := without(now.Steps, earlier)
	if len(steps) == 0 {
		what, steps = "no longer runs ", without(earlier, now.Steps)
	}
	if len(steps) == 0 {
		what = "runs its steps in another order"
	}
	return CheckChange{
		File: changed[0].Path, Key: digest(append([]string{"recipe"}, now.Steps...)...), ofRecipe: true,
		Text: "a check " + what + text.Clip(safe(strings.Join(strings.Fields(strings.Join(steps, "; ")), " ")), 300),
	}, true
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(step string) bool { return slices.Contains(some, step) })
}

// guardRecipe keeps a program from running on a recipe whose change is not approved.
func (r *run) guardRecipe(j *job) {
	change, changed := r.recipeChange(j.CheckUse)
	if !changed {
		return
	}
	if r.Approved != nil && !r.Approved(change.Key) && j.forbidden == "" {
		j.forbidden = "what it runs has changed in " + change.File + ", and no person has approved that"
	}
	if has(r.subjects, change.File) && (j.forbidden != "" || j.runsOnDeletion()) {
		j.artifacts = sorted(append(j.artifacts, change.File))
	}
}
