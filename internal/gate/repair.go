package gate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/policy"
)

// DecideRepair decides the events of a call while settings or a policy cannot be
// loaded. Only reading and editing those files goes on, under the built-in gates,
// which put every such edit to the person. Anything else is stopped with broken.
func DecideRepair(
	ctx context.Context,
	root string,
	catalog []*checks.Check,
	events []event.Event,
	broken error,
) event.Verdict {
	places := settingsPlaces(root, catalog)
	g := withoutSources(Options{Root: root, Config: new(config.Config)})
	g.settings.alsoWatched = places
	verdicts := []event.Verdict{}
	for _, e := range events {
		file := project.Resolve(config.Path(config.Path(root, e.Cwd), e.Arg("path")))
		repairs := slices.Contains([]string{event.Read, event.Write, event.Edit, event.Delete}, e.Tool) &&
			slices.ContainsFunc(places, func(place string) bool { return isPolicyIn(place, file) })
		if !repairs {
			return event.Undecided(broken)
		}
		verdicts = append(verdicts, g.Decide(ctx, e, Run{}))
	}
	if len(verdicts) == 0 {
		return event.Undecided(broken)
	}
	return event.Strictest(verdicts)
}

func isPolicyIn(place, file string) bool {
	if file == place {
		return policy.IsText(file) || slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(file))
	}
	return strings.HasPrefix(file, place+string(filepath.Separator)) && policy.IsText(file)
}

// settingsPlaces returns the person's and the project's files of settings, and the
// places of their policies as far as those files can be read. Managed settings are
// for an administrator to repair.
func settingsPlaces(root string, catalog []*checks.Check) []string {
	places := []string{project.ConfigFile, config.DefaultPolicies}
	if dir, err := userdir.Config(); err == nil {
		places = append(places, filepath.Join(dir, project.ConfigFile))
	}
	if personal, err := config.LoadPersonal(catalog); err == nil {
		places = append(places, personal.BeforeTool.Policies...)
	}
	if own, err := config.LoadProject(os.DirFS(root), catalog); err == nil {
		places = append(places, own.BeforeTool.Policies...)
	}
	for i, place := range places {
		places[i] = project.Resolve(config.Path(root, place))
	}
	return places
}
