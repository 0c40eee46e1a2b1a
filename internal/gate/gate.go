// Package gate decides events before they happen. It gathers an event's facts,
// evaluates the built-in gates and those of each source of policy with OPA, and
// applies the before_tool settings to their objections. Whatever goes wrong, the
// verdict stops the action and says why.
package gate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/policy"
)

// Options say whose events a [Gate] decides.
type Options struct {
	// Root is the project's folder.
	Root string
	// Config is the effective configuration.
	Config *config.Config
	// PolicyFS, if set, holds the project's policies and settings in place of Root.
	PolicyFS fs.FS
	// Dirs are further folders in scope, such as those the person added to the client.
	Dirs []string
}

// Run is what the policies know of the run that an event belongs to.
type Run struct {
	// Scope names the run's scope. An event's own scope is used if it is empty.
	Scope string
	// Artifacts holds the state of each file that the run changed.
	Artifacts map[string]event.ArtifactState
	// Memory is what the run has done and been allowed so far.
	Memory facts.Memory
	// Facts, if set, is the Input of an earlier [Gate.Explain] of the same event,
	// so that the world is asked only once a call.
	Facts *facts.Input
	// Now is the time of the decision. Zero means the present.
	Now time.Time
	// Before, if set, returns what a project's file held before the event, in
	// place of the disk. It is for a change that has already been made.
	Before func(name string) []byte
}

// Gate decides the events of one project. It is safe for concurrent use.
type Gate struct {
	config   *config.Config
	env      facts.Env
	settings *settings
	sources  []*source
}

// New loads the policies of each source. Its error names the file and line at fault.
func New(options Options) (g *Gate, err error) {
	defer recovered(&err)
	g = withoutSources(options)
	for _, written := range options.Config.Sources {
		s, err := openSource(written, options, g.env)
		if err != nil {
			return nil, err
		}
		g.sources, g.settings.alsoWatched = append(g.sources, s), append(g.settings.alsoWatched, s.files()...)
	}
	return g, nil
}

// withoutSources returns a gate that has only the built-in policy.
func withoutSources(options Options) *Gate {
	g := &Gate{config: options.Config, settings: newSettings(options)}
	g.env = facts.Env{Root: options.Root, Added: slices.Concat(options.Dirs, options.Config.BeforeTool.Writable)}
	g.env.Home, _ = os.UserHomeDir()
	return g
}

// PolicyFiles returns the absolute, sorted names of the person's and the project's policy files.
func PolicyFiles(root string, cfg *config.Config) ([]string, error) {
	listing, err := policy.Find(root, nil, cfg.BeforeTool.Policies, false)
	if err != nil {
		return nil, err
	}
	return listing.Files(), nil
}

// HasPolicies reports whether any gates other than the built-in ones are loaded.
func (g *Gate) HasPolicies() bool {
	return slices.ContainsFunc(g.sources, func(s *source) bool { return s.gates != nil })
}

// ObservesAll reports whether mode: observe is set, and no managed source is enforced.
func (g *Gate) ObservesAll() bool {
	return g.config.Observing() && !slices.ContainsFunc(g.sources, func(s *source) bool {
		return s.Kind == config.Managed && s.Mode != config.Observe
	})
}

// Explanation is a verdict with what led to it.
type Explanation struct {
	Verdict event.Verdict
	// Input is what the policies saw, or nil if they were not asked.
	Input *facts.Input
	// Gates names the gates that were evaluated.
	Gates []string
}

// Decide answers a before_tool, permission_request or prompt_submit event, and
// allows the other kinds. It never panics and stops when ctx ends. The decision
// is the one to enforce: what is only observed has been taken out of it.
func (g *Gate) Decide(ctx context.Context, e event.Event, run Run) event.Verdict {
	return g.Explain(ctx, e, run).Verdict
}

// Explain is [Gate.Decide] with the facts and the gates behind the verdict.
func (g *Gate) Explain(ctx context.Context, e event.Event, run Run) (explained Explanation) {
	err := func() (err error) {
		defer recovered(&err)
		found, err := g.evaluate(ctx, e, run)
		if err == nil {
			explained = Explanation{Verdict: g.verdict(found), Input: found.input, Gates: found.gates}
		}
		return err
	}()
	if err != nil {
		return Explanation{Verdict: event.Undecided(errors.New(secret.Redact(err.Error())))}
	}
	return explained
}

func recovered(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the gate crashed: %v", cause)
	}
}
