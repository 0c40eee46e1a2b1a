// Package gate decides events before they happen. It gathers an event's facts,
// evaluates the built-in and the project's Rego gates with OPA, and applies the
// before_tool settings to their objections. Whatever goes wrong, the verdict
// stops the action and says why.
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
	"github.com/gatepost/gatepost/internal/policy/opa"
)

// Options say whose events a [Gate] decides.
type Options struct {
	// Root is the project's folder.
	Root string
	// Config is the effective configuration.
	Config *config.Config
	// PolicyFS, if set, holds the project's policies in place of Root.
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
	// Now is the time of the decision. Zero means the present.
	Now time.Time
}

// Gate decides the events of one project. It is safe for concurrent use.
type Gate struct {
	config     *config.Config
	env        facts.Env
	settings   *settings
	own        *policy.Gates
	exceptions []*exception
}

// New loads the project's policies. Its error names the file and line at fault.
func New(options Options) (g *Gate, err error) {
	defer recovered(&err)
	cfg := options.Config
	set, err := policy.Load(options.Root, options.PolicyFS, cfg.BeforeTool.Policies, false)
	if err != nil {
		return nil, err
	}
	g = &Gate{config: cfg, settings: newSettings(options, set.Files)}
	if g.own, err = policy.CompileGates(set); err != nil {
		return nil, err
	}
	g.env = facts.Env{Root: options.Root, Added: slices.Concat(options.Dirs, cfg.BeforeTool.Writable)}
	g.env.Home, _ = os.UserHomeDir()
	for _, written := range cfg.BeforeTool.Allow {
		g.exceptions = append(g.exceptions, newException(written, g.env))
	}
	return g, nil
}

// PolicyFiles returns the absolute, sorted names of the files that [New] would load.
func PolicyFiles(root string, cfg *config.Config) ([]string, error) {
	return policy.Files(root, cfg.BeforeTool.Policies)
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
// allows the other kinds. It never panics and stops when ctx ends. The caller
// applies mode: observe.
func (g *Gate) Decide(ctx context.Context, e event.Event, run Run) event.Verdict {
	return g.Explain(ctx, e, run).Verdict
}

// Explain is [Gate.Decide] with the facts and the gates behind the verdict.
func (g *Gate) Explain(ctx context.Context, e event.Event, run Run) Explanation {
	h, err := g.hear(ctx, e, run)
	if err != nil {
		return Explanation{Verdict: event.Undecided(errors.New(secret.Redact(err.Error())))}
	}
	return Explanation{Verdict: h.verdict(), Input: h.input, Gates: slices.Concat(h.routed, g.own.Names())}
}

// hearing is one event with every objection to it.
type hearing struct {
	input      *facts.Input
	routed     []string
	objections []*objection
}

func (g *Gate) hear(ctx context.Context, e event.Event, run Run) (h *hearing, err error) {
	defer recovered(&err)
	h = new(hearing)
	if gated, err := isGated(e); !gated {
		return h, err
	}
	if ctx.Err() != nil {
		return nil, opa.Unfinished(ctx)
	}
	env := g.env
	env.Run = facts.Run{Scope: cmp.Or(run.Scope, e.Scope), Artifacts: run.Artifacts}
	if env.Now = run.Now; env.Now.IsZero() {
		env.Now = time.Now()
	}
	h.input = new(facts.Of(e, env))
	if e.Kind != event.PromptSubmit {
		h.routed = pack.Route(h.input, g.settings.inUse())
	}
	if h.objections, err = g.object(ctx, h.input, h.routed); err != nil {
		return nil, err
	}
	return h, g.excuse(ctx, h)
}

// object evaluates the given built-in gates and all of the project's.
func (g *Gate) object(ctx context.Context, in *facts.Input, builtin []string) ([]*objection, error) {
	if len(builtin) == 0 && len(g.own.Names()) == 0 {
		return nil, nil
	}
	input := inputTerm(in)
	var objections []*objection
	if len(builtin) > 0 {
		byGate, err := pack.Eval(ctx, builtin, input, g.settings.value)
		if err != nil {
			return nil, err
		}
		if objections, err = builtinObjections(byGate, in); err != nil {
			return nil, err
		}
	}
	results, err := g.own.Eval(ctx, input, in.Event == event.PromptSubmit)
	if err != nil {
		return nil, err
	}
	own, err := ownObjections(results, in)
	return append(objections, own...), err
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
