package hook

import (
	"slices"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/verdict"
)

// line is what a call that writes externally does, in the order of its commands.
type line struct {
	pushes []verdict.Push
	// otherWrites says that it has external writes other than pushes, and dir where they run.
	otherWrites bool
	dir         string
	// unforeseeable says that what it lets out depends on what the call itself does first.
	unforeseeable bool
	// splittable says that the agent wrote several commands, which it can make apart.
	splittable bool
}

func readLine(inputs []*facts.Input, v event.Verdict) (l line) {
	writes := map[int]event.Objection{}
	for _, o := range slices.Concat(v.Objections, v.Excused) {
		if o.Class == event.ExternalWrite {
			writes[o.Command] = o
		}
	}
	for _, in := range inputs {
		l.dir = in.Cwd
		l.readCommands(in, writes)
		redirects := slices.ContainsFunc(in.Paths, func(p facts.Path) bool {
			return changedByShell(p) && (p.Zone == facts.InProject || p.Zone == facts.InWorktree || p.Unknown)
		})
		l.unforeseeable = l.unforeseeable || redirects || len(in.Unseen) > 0
	}
	_, byTool := writes[facts.NoCommand]
	l.otherWrites = l.otherWrites || byTool
	return l
}

func (l *line) readCommands(in *facts.Input, writes map[int]event.Objection) {
	// The person who allows a script by name has allowed it to build what it publishes.
	allowedScripts := map[string]bool{}
	for i, o := range writes {
		if o.WholeScript && i >= 0 && i < len(in.Commands) {
			allowedScripts[in.Commands[i].Script] = true
		}
	}
	pushes := slices.ContainsFunc(in.Commands, func(c facts.Command) bool { return gitVerb(c) == "push" })
	var steps []verdict.Step
	for i, c := range in.Commands {
		_, publishes := writes[i]
		startsScript := i+1 < len(in.Commands) && len(in.Commands[i+1].Wrappers) > len(c.Wrappers) &&
			in.Commands[i+1].Script != c.Script
		step, stages := stagingStep(c)
		foreseen := true
		switch {
		case publishes && gitVerb(c) != "" && c.Push.Repository != "":
			push := verdict.Push{Dir: c.Push.Repository, Remote: c.Push.Remote, Before: slices.Clone(steps)}
			for _, ref := range c.Push.Refs {
				push.Refs = append(push.Refs, verdict.Ref{Source: ref.Source, Destination: ref.Destination})
			}
			l.pushes, foreseen = append(l.pushes, push), c.Push.Known
		case publishes:
			l.otherWrites, l.dir = true, c.Cwd
		case stages:
			steps = append(steps, step)
		case newBranch(c) != "":
			steps = append(steps, verdict.Step{Branch: newBranch(c)})
		case c.ReadOnly, startsScript, c.Host != "", onlyFetches(c):
		default:
			foreseen = c.Script != "" && allowedScripts[c.Script] && !pushes
		}
		l.unforeseeable = l.unforeseeable || !foreseen
		l.splittable = l.splittable || publishes && c.Script == ""
	}
}
