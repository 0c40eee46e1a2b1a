package gate

import (
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// entry is an entry of allow, ask or deny. Its patterns are prepared when an
// action first meets them.
type entry struct {
	config.Restriction
	pattern func() *commandPattern
	glob    func() string
}

func newEntry(written config.Restriction, env facts.Env) *entry {
	return &entry{
		Restriction: written,
		pattern:     sync.OnceValue(func() *commandPattern { return parsePattern(written.Command, env) }),
		glob:        sync.OnceValue(func() string { return absoluteGlob(written.Path, env.Root) }),
	}
}

// lifts reports whether an exception removes the objection.
func (x *entry) lifts(o *objection, in *facts.Input) bool {
	switch {
	case x.Rule != "" && x.Rule != o.Rule:
		return false
	case x.Rule == "" && o.askedForBy(scopesGate):
		return false // An exception for the whole project does not widen a scope.
	case x.Rule == "" && o.entry != nil && !o.entry.hasWildcard() && x.hasWildcard():
		return false // An action that ask names exactly is the more deliberate of the two.
	case x.Rule == "" && x.hasTarget() && x.Command+x.Line == "" && o.from == nil && o.Class != event.ExternalWrite:
		return false // Where a command goes says nothing of what else it does.
	}
	return x.covers(o, in)
}

func (x *entry) hasWildcard() bool {
	return strings.Contains(x.Command+x.Path+x.MCP+x.URL+x.Push+x.KubeContext+x.Target, "*")
}

// covers reports whether every field that an exception sets, but for rule, is sure
// to match what the objection is about.
func (x *entry) covers(o *objection, in *facts.Input) bool {
	e := event.Event{Tool: in.Tool, Args: in.Args}
	switch {
	case x.Tool != "" && x.Tool != e.Tool,
		x.Line != "" && !x.coversLine(e),
		x.MCP != "" && (e.Tool != event.MCP || !matchStars(withTool(x.MCP), "*", e.Subject())),
		x.URL != "" && (e.Tool != event.WebFetch || !matchURL(x.URL, "*", e.Subject())),
		x.Path != "" && !x.coversPath(o, in),
		x.Command != "" && !x.coversCommand(o),
		x.hasTarget() && (o.command == nil || !x.sureOfTarget(o.command)):
		return false
	}
	return true
}

func (x *entry) coversLine(e event.Event) bool {
	return e.Tool == event.Shell && strings.TrimSpace(x.Line) == strings.TrimSpace(e.Subject())
}

// coversCommand lets a secret file be read only by a command that names it.
func (x *entry) coversCommand(o *objection) bool {
	if o.command == nil || !x.pattern().matches(o.command) {
		return false
	}
	return o.path == "" || o.Class != event.SecretAccess || x.Rule != "" ||
		slices.Equal(x.pattern().Argv, o.command.Argv)
}

func (x *entry) coversPath(o *objection, in *facts.Input) bool {
	name := o.path
	if name == "" && in.Tool != event.Shell && len(in.Paths) == 1 {
		name = in.Paths[0].Path
	}
	if name == "" || slices.ContainsFunc(in.Paths, func(p facts.Path) bool { return p.Path == name && p.Unknown }) {
		return false
	}
	return doublestar.MatchUnvalidated(x.glob(), name)
}

// withTool lets a server's name alone stand for all its tools.
func withTool(pattern string) string {
	if strings.Contains(pattern, "/") {
		return pattern
	}
	return pattern + "/*"
}
