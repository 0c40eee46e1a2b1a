package gate

import (
	"context"
	"slices"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// The built-in gates that a setting of the same name switches on.
const (
	scopesGate          = "scopes"
	unknownProgramsGate = "unknown_programs"
)

// liftable reports whether an exception or require_approval_for can remove the objection.
func (o *objection) liftable() bool { return o.Decision != event.Deny && o.Class != event.Tamper }

// askedForBy reports whether the objection is one that a setting of this name asks for.
func (o *objection) askedForBy(setting string) bool {
	return o.from == nil && o.Rule == setting && o.Class == event.OutOfScope
}

// requiredBy returns the managed sources that ask for an objection. Nothing but
// their own settings lifts it.
func (g *Gate) requiredBy(o *objection) (managed []*source) {
	for _, s := range g.sources {
		if s.Kind == config.Managed && s.asksFor(o) {
			managed = append(managed, s)
		}
	}
	return managed
}

// asksFor reports whether the source makes the objection, or has a setting that calls for it.
func (s *source) asksFor(o *objection) bool {
	stopsUnknownPrograms := s.UnknownPrograms != "" && s.UnknownPrograms != config.Decision(event.Allow)
	return o.from == s ||
		o.from == nil && slices.Contains(s.RequireApprovalFor, config.Class(o.Class)) ||
		o.askedForBy(scopesGate) && s.HasScopes ||
		o.askedForBy(unknownProgramsGate) && stopsUnknownPrograms
}

// agreed reports whether the sources that have a say over an objection agree to
// drop it. That is every managed source that requires it. If none does, it is any
// source for a built-in gate, and the person or the project for their own.
func (g *Gate) agreed(o *objection, agrees func(*source) bool) bool {
	if managed := g.requiredBy(o); len(managed) > 0 {
		return !slices.ContainsFunc(managed, func(s *source) bool { return !agrees(s) })
	}
	return slices.ContainsFunc(g.sources, func(s *source) bool {
		return (o.from == nil || s.Kind != config.Managed) && agrees(s)
	})
}

// excepted reports whether exceptions lift the objection.
func (g *Gate) excepted(o *objection, in *facts.Input) bool {
	return o.liftable() && g.agreed(o, func(s *source) bool {
		return slices.ContainsFunc(s.allow, func(x *entry) bool { return x.lifts(o, in) })
	})
}

// excuse marks the objections that the before_tool settings remove.
func (g *Gate) excuse(ctx context.Context, e *evaluation) error {
	for _, o := range e.objections {
		o.excused = g.excepted(o, e.input)
	}
	if err := g.excuseByCommand(ctx, e); err != nil {
		return err
	}
	for _, o := range e.objections {
		if o.liftable() && !g.classStops(o) {
			o.excused = true
			continue
		}
		o.ByException = o.excused
		if o.excused && o.command != nil && o.command.Script != "" {
			o.WholeScript = !g.agreed(o, func(s *source) bool {
				return slices.ContainsFunc(s.allow, func(x *entry) bool { return x.Line == "" && x.lifts(o, e.input) })
			})
		}
	}
	return nil
}

// classStops applies require_approval_for. It has no say over a class that a gate
// makes up, or over what another setting asks for.
func (g *Gate) classStops(o *objection) bool {
	class := config.Class(o.Class)
	if !slices.Contains(class.Values(), o.Class) || o.askedForBy(scopesGate) || o.askedForBy(unknownProgramsGate) {
		return true
	}
	required := g.config.BeforeTool.RequireApprovalFor
	if o.from != nil && o.from.Kind == config.Managed {
		required = o.from.RequireApprovalFor
	} else if len(g.requiredBy(o)) > 0 {
		return true
	}
	for _, s := range g.sources {
		if required == nil && o.from == nil {
			required = s.RequireApprovalFor
		}
	}
	return required == nil || slices.Contains(required, class)
}

// onlyObserves reports whether an objection is recorded and stops nothing. A denial
// or tampering can be observed only by the file that it comes from, or by the
// person for the project's, and so never if it comes from a built-in gate.
func (g *Gate) onlyObserves(o *objection) bool {
	observes := func(s *source) bool {
		return s.Mode == config.Observe && g.config.Observing() || slices.Contains(s.Observe, o.Rule)
	}
	if o.from == nil && !o.liftable() && !o.askedForBy(unknownProgramsGate) {
		return false
	}
	enforced := o.from == nil && slices.ContainsFunc(g.sources, func(s *source) bool {
		return s.Kind == config.Managed && s.Mode == config.Enforce && !observes(s)
	})
	if enforced {
		return false
	}
	if len(g.requiredBy(o)) == 0 && o.liftable() && g.config.Observing() {
		return true
	}
	return g.agreed(o, func(s *source) bool {
		return observes(s) && (o.liftable() || o.from == nil || s == o.from || s.Kind == config.Personal)
	})
}

// excuseByCommand applies command exceptions to the objections of someone's own
// gates that do not say which command they are about. Such an objection is
// excused if its gate no longer makes it once the allowed commands are taken out.
func (g *Gate) excuseByCommand(ctx context.Context, e *evaluation) error {
	for _, o := range e.objections {
		if o.from == nil || o.entry != nil || o.excused || o.command != nil || !o.liftable() {
			continue
		}
		input, changed := *e.input, false
		input.Commands = slices.Clone(input.Commands)
		for i := range input.Commands {
			about := *o
			about.command = &e.input.Commands[i]
			if g.excepted(&about, e.input) {
				// A command that does nothing keeps the indexes of the others.
				input.Commands[i], changed = facts.Command{Argv: []string{"true"}, Program: "true"}, true
			}
		}
		if !changed {
			continue
		}
		rest := &evaluation{input: &input, now: e.now}
		if err := rest.ask(ctx, o.from, rest.question()); err != nil {
			return err
		}
		isSame := func(other *objection) bool { return other.Objection == o.Objection }
		o.excused = !slices.ContainsFunc(rest.objections, isSame)
	}
	return nil
}
