// Package gate decides events before they happen. It gathers an event's facts,
// evaluates the built-in gates and those of each source of policy with OPA, and
// applies the before_tool settings to their objections. Whatever goes wrong, the
// verdict stops the action and says why.
package gate

import (
	"cmp"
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
	"github.com/gatepost/gatepost/internal/gate/pack"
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

// evaluation is one event with every objection to it.
type evaluation struct {
	input *facts.Input
	now   time.Time
	// gates names the gates that were evaluated.
	gates      []string
	objections []*objection
}

func (g *Gate) evaluate(ctx context.Context, e event.Event, run Run) (*evaluation, error) {
	if gated, err := isGated(e); !gated {
		return new(evaluation), err
	}
	if ctx.Err() != nil {
		return nil, policy.Unfinished(ctx)
	}
	env := g.env
	env.Run = facts.Run{Scope: cmp.Or(run.Scope, e.Scope), Artifacts: run.Artifacts}
	if env.Now = run.Now; env.Now.IsZero() {
		env.Now = time.Now()
	}
	env.Memory = run.Memory
	found := &evaluation{input: run.Facts, now: env.Now}
	switch {
	case run.Facts != nil:
		found.input = new(*run.Facts)
		if found.input.Run.Artifacts = run.Artifacts; run.Artifacts == nil {
			found.input.Run.Artifacts = map[string]event.ArtifactState{}
		}
	case run.Before != nil: // The disk no longer shows what the change would lose.
		found.input = new(facts.Of(e, env))
	default:
		found.input = new(facts.Find(ctx, e, env))
	}
	question := found.question()
	if !question.Prompt {
		builtin := question
		builtin.Settings = g.settings.forEvent(found.input, run)
		if err := found.ask(ctx, nil, builtin); err != nil {
			return nil, err
		}
	}
	for _, s := range g.sources {
		if err := found.ask(ctx, s, question); err != nil {
			return nil, err
		}
	}
	if !question.Prompt {
		g.restrict(found)
	}
	return found, g.excuse(ctx, found)
}

func (e *evaluation) question() pack.Question {
	return pack.Question{
		Input:  inputTerm(e.input),
		Now:    e.now.Truncate(time.Second),
		Prompt: e.input.Event == event.PromptSubmit,
	}
}

// ask adds the objections of a source's gates, or of the built-in ones if from is nil.
func (e *evaluation) ask(ctx context.Context, from *source, question pack.Question) error {
	gates := pack.Builtin()
	if from != nil {
		if gates = from.gates; gates == nil {
			return nil
		}
	}
	rules := gates.Candidates(question)
	if len(rules) == 0 {
		return nil
	}
	evaluate := func() ([]pack.Result, error) { return gates.Eval(ctx, rules, question) }
	if from != nil {
		unbounded := evaluate
		evaluate = func() ([]pack.Result, error) { return policy.Bounded(ctx, unbounded) }
	}
	results, err := evaluate()
	if err != nil {
		return err
	}
	for _, result := range results {
		if !slices.Contains(e.gates, result.Gate) {
			e.gates = append(e.gates, result.Gate)
		}
		for _, value := range result.Objections {
			o, err := decodeObjection(value, result, from, e.input)
			if err != nil {
				return fmt.Errorf("%s:%d: gate %s: %w", result.File, result.Line, result.Gate, err)
			}
			e.objections = append(e.objections, o)
		}
	}
	return nil
}

// isGated reports whether the event is one that gates are asked about. It fails
// for an event that lacks what they need.
func isGated(e event.Event) (bool, error) {
	switch e.Kind {
	case event.PromptSubmit:
		return true, nil
	case event.BeforeTool, event.PermissionRequest:
	default:
		if !slices.Contains(event.Kinds(), e.Kind) {
			return false, fmt.Errorf("unknown event %q", e.Kind)
		}
		return false, nil
	}
	var needed string
	switch e.Tool {
	case "":
		return false, errors.New("the event names no tool")
	case event.Shell:
		needed = "command"
	case event.Read, event.Write, event.Edit, event.Delete:
		needed = "path"
	case event.WebFetch:
		needed = "url"
	case event.MCP:
		needed = "name"
	default:
		return true, nil
	}
	if text, ok := e.Args[needed].(string); !ok || text == "" && needed == "path" {
		return false, fmt.Errorf("the %s tool needs args.%s as text", e.Tool, needed)
	}
	return true, nil
}

func recovered(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the gate crashed: %v", cause)
	}
}
