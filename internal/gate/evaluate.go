package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/internal/policy"
)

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
