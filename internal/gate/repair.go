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
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/policy"
)

// DecideRepair decides the events of a call while settings or a policy cannot be
// loaded. Only reading and editing those files goes on, under the built-in gates,
// which put every such edit to the person. Anything else is stopped with broken.
func DecideRepair(
	ctx context.Context, root string, catalog []*checks.Check, events []event.Event, broken error,
) event.Verdict {
	places := settingsPlaces(root, catalog)
	g := withoutSources(Options{Root: root, Config: new(config.Config)})
	g.settings.alsoWatched = places
	isOtherFile := func(file string) bool {
		return !slices.ContainsFunc(places, func(place string) bool { return isPolicyIn(place, file) })
	}
	verdicts := []event.Verdict{}
	for _, e := range events {
		files := g.viewedOrEdited(root, e)
		if len(files) == 0 || slices.ContainsFunc(files, isOtherFile) {
			return event.Undecided(broken)
		}
		verdicts = append(verdicts, g.Decide(ctx, e, Run{}))
	}
	if len(verdicts) == 0 {
		return event.Undecided(broken)
	}
	return event.Strictest(verdicts)
}

// viewedOrEdited returns the file of a file tool, or the files of a command line that
// does nothing but show them. Some clients have no other way to read.
func (g *Gate) viewedOrEdited(root string, e event.Event) (files []string) {
	if slices.Contains([]string{event.Read, event.Write, event.Edit, event.Delete}, e.Tool) {
		return []string{project.Resolve(config.Path(config.Path(root, e.Cwd), e.Arg("path")))}
	}
	in := facts.Of(e, g.env)
	if e.Tool != event.Shell || len(in.Unseen)+len(in.Requests)+len(in.Variables) > 0 {
		return nil
	}
	viewers := []string{"cat", "head", "tail", "nl", "sed", "grep", "rg"}
	for _, command := range in.Commands {
		if !command.ReadOnly || !slices.Contains(viewers, command.Argv[0]) {
			return nil
		}
	}
	for _, p := range in.Paths {
		if p.Access != facts.Read || p.Unknown {
			return nil
		}
		files = append(files, filepath.FromSlash(p.Path))
	}
	return files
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
