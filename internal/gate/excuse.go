package gate

import (
	"context"
	"slices"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// scopesGate enforces the named scopes. Only an exception that names it lifts
// its objections, so that a project-wide exception does not widen a scope.
const scopesGate = "scopes"

// negotiable reports whether any setting can remove the objection.
func (o *objection) negotiable() bool { return o.Decision != event.Deny && o.Class != event.Tamper }

// excuse marks the objections that the before_tool settings remove.
func (g *Gate) excuse(ctx context.Context, h *hearing) error {
	for _, x := range g.exceptions {
		for _, o := range h.objections {
			o.excused = o.excused || o.negotiable() && x.lifts(o, h.input)
		}
	}
	if err := g.excuseOwn(ctx, h); err != nil {
		return err
	}
	for _, o := range h.objections {
		switch {
		case o.negotiable() && !g.stops(o):
			o.excused = true
		case o.excused && o.Class == event.ExternalWrite && len(unsettled(h.input)) > 0:
			o.excused, o.held = false, true
		}
	}
	return nil
}

// stops applies require_approval_for, which has no say over a project's own
// classes or over what unknown_programs and scopes ask for.
func (g *Gate) stops(o *objection) bool {
	required, class := g.config.BeforeTool.RequireApprovalFor, config.Class(o.Class)
	return required == nil || slices.Contains(required, class) || !slices.Contains(class.Values(), o.Class) ||
		!o.own && (o.Rule == scopesGate || o.Rule == "unknown_programs") && o.Class == event.OutOfScope
}

// unsettled returns the sorted names of the run's artifacts that are not verified.
func unsettled(in *facts.Input) (names []string) {
	for name, state := range in.Run.Artifacts {
		if state != event.Verified {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// excuseOwn applies command exceptions to the project's objections that do not
// say which command they are about. Such an objection is excused if its gate no
// longer makes it once the allowed commands are taken out.
func (g *Gate) excuseOwn(ctx context.Context, h *hearing) error {
	remaining := map[string][]*objection{}
	for _, o := range h.objections {
		if !o.own || o.excused || o.command != nil || !o.negotiable() {
			continue
		}
		left, asked := remaining[o.Rule]
		if !asked {
			rest := *h.input
			rest.Commands = slices.Clone(rest.Commands)
			if left = h.objections; g.neutralise(&rest, o) {
				var err error
				if left, err = g.object(ctx, &rest, nil); err != nil {
					return err
				}
			}
			remaining[o.Rule] = left
		}
		o.excused = !slices.ContainsFunc(left, func(l *objection) bool { return l.Objection == o.Objection })
	}
	return nil
}

// neutralise replaces each allowed command with true, which keeps the indexes of
// the others. It reports whether there was any.
func (g *Gate) neutralise(in *facts.Input, o *objection) (changed bool) {
	for i := range in.Commands {
		about := *o
		about.command = &in.Commands[i]
		if slices.ContainsFunc(g.exceptions, func(x *exception) bool { return x.lifts(&about, in) }) {
			in.Commands[i], changed = facts.Command{Argv: []string{"true"}, Program: "true"}, true
		}
	}
	return changed
}
