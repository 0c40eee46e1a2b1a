package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// listedClass is the class of the objections that the ask and deny lists make.
const listedClass = "listed"

// fit says how well an entry of ask or deny matches. An exception must be sure to
// match; these entries also count where they might.
type fit int

const (
	misses fit = iota
	mayFit
	fits
)

func fitIf(holds bool) fit {
	if holds {
		return fits
	}
	return misses
}

// restrict adds the objections of the ask and deny lists.
func (g *Gate) restrict(e *evaluation) {
	ofGates := e.objections
	for _, s := range g.sources {
		for _, list := range []struct {
			name     string
			entries  []*entry
			decision event.Decision
		}{{"deny", s.deny, event.Deny}, {"ask", s.ask, event.NeedsApproval}} {
			for _, x := range list.entries {
				for _, about := range x.subjects(e.input, ofGates) {
					if how := x.restricts(about, e.input); how != misses {
						o := x.objection(about, how, s, list.name, list.decision)
						o.nameScript(e.input)
						e.objections = append(e.objections, o)
					}
				}
			}
		}
	}
}

// subjects returns the parts of an action that the entry is tried on: what a gate
// objected to, each file, each command, or else the action as a whole.
func (x *entry) subjects(in *facts.Input, ofGates []*objection) (subjects []objection) {
	switch {
	case x.Rule != "":
		for _, o := range ofGates {
			if o.Rule == x.Rule {
				subjects = append(subjects, objection{command: o.command, path: o.path})
			}
		}
	case x.Path != "":
		for _, p := range in.Paths {
			about := objection{path: p.Path}
			if p.Command != facts.NoCommand {
				about.command = &in.Commands[p.Command]
			}
			if x.reaches(p, in) {
				subjects = append(subjects, about)
			}
		}
	case x.Command != "" || x.hasTarget():
		for i := range in.Commands {
			subjects = append(subjects, objection{command: &in.Commands[i]})
		}
	default:
		subjects = []objection{{}}
	}
	return subjects
}

// reaches reports whether an action does to a path what the entry is about: it
// changes it, or reads it if the entry names the read tool.
func (x *entry) reaches(p facts.Path, in *facts.Input) bool {
	if x.Tool == event.Read {
		return p.Access == facts.Read || p.Access == facts.Mention
	}
	return changes(p, in) || x.Tool != "" && x.Tool != event.Shell || x.Command != ""
}

// changes reports whether a path is written, moved or deleted, or is given to a
// program that is told to edit in place.
func changes(p facts.Path, in *facts.Input) bool {
	if p.Access == facts.Mention && p.Command != facts.NoCommand {
		return slices.ContainsFunc(in.Commands[p.Command].Flags, func(flag string) bool {
			return slices.Contains(builtinTexts("gates", "watchers", "in_place_flags"), flag)
		})
	}
	return p.Access.Changes()
}

func (x *entry) restricts(about objection, in *facts.Input) fit {
	e := event.Event{Tool: in.Tool, Args: in.Args}
	switch {
	case x.Tool != "" && x.Tool != e.Tool && (x.Path == "" || x.Tool != event.Read),
		x.Line != "" && !x.coversLine(e),
		x.MCP != "" && (e.Tool != event.MCP ||
			!matchStars(strings.ToLower(withTool(x.MCP)), "*", strings.ToLower(e.Subject()))),
		x.URL != "" && !slices.ContainsFunc(in.Requests, func(r facts.Request) bool { return requests(x.URL, r.URL) }),
		(x.Command != "" || x.hasTarget()) && about.command == nil:
		return misses
	}
	how := fits
	if x.Path != "" {
		how = misses
		for _, p := range in.Paths {
			if p.Path == about.path {
				how = max(how, touches(x.glob(), p))
			}
		}
	}
	if x.Command != "" {
		how = min(how, x.pattern().covers(about.command))
	}
	if x.hasTarget() {
		how = min(how, x.mayTarget(about.command))
	}
	return how
}

// requests matches an address whichever its scheme and letter case, and with or
// without a final slash.
func requests(pattern, address string) bool {
	plain := func(address string) string {
		if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
			address = rest
		}
		host, rest, _ := strings.Cut(strings.ToLower(address), "/")
		return "https://" + host[strings.LastIndex(host, "@")+1:] + "/" + rest
	}
	if pattern = plain(pattern); strings.Count(pattern, "/") == 3 && strings.HasSuffix(pattern, "/") {
		pattern += "*"
	}
	return matchURL(pattern, "*", plain(address))
}

func (x *entry) objection(about objection, how fit, from *source, list string, decision event.Decision) *objection {
	message := fmt.Sprintf("%s is listed under %s in %s", spellException(x.Exception), list, from.File)
	if how == mayFit {
		decision, message = event.NeedsApproval, "this may match, as part of it is not known until it runs: "+message
	}
	if x.Message != "" {
		message = x.Message + ": " + message
	}
	about.from, about.entry = from, x
	about.Objection = event.Objection{
		Rule:     list,
		Class:    listedClass,
		Decision: decision,
		Message:  message,
		Fix:      cmp.Or(x.Message, ownFix),
	}
	return &about
}
