package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// maxAdviceBytes is the longest exception that an objection spells out.
const maxAdviceBytes = 300

// errTooWide says that every exception for an action would allow others too.
var errTooWide = errors.New("an exception for this would also allow it for other targets; " +
	"have the command name its branch or context")

// Narrowest returns the exceptions that let the event through and as little
// else as possible. It fails for an event that no exception can allow.
func (g *Gate) Narrowest(ctx context.Context, e event.Event) (exceptions []config.Exception, err error) {
	defer recovered(&err)
	found, err := g.evaluate(ctx, e, Run{})
	if err != nil {
		return nil, err
	}
	for _, o := range found.objections {
		if o.excused {
			continue
		}
		if !o.liftable() || len(g.requiredBy(o)) > 0 {
			return nil, fmt.Errorf("no exception can allow this: %s", presentable(o.Message))
		}
		x, narrow := narrowest(o, found.input)
		if !narrow {
			return nil, errTooWide
		}
		if len(secret.Find(x.Command+x.Line+x.URL)) > 0 {
			return nil, errors.New("the action holds a credential, which must not be written into gatepost.yaml")
		}
		if !slices.Contains(exceptions, x) {
			exceptions = append(exceptions, x)
		}
	}
	return exceptions, nil
}

// narrowest returns the exception for one objection, and whether that allows no
// more than the action.
func narrowest(o *objection, in *facts.Input) (x config.Exception, narrow bool) {
	e := event.Event{Tool: in.Tool, Args: in.Args}
	if o.Rule == scopesGate || o.from != nil {
		x.Rule = o.Rule
	}
	about := slices.IndexFunc(in.Paths, func(p facts.Path) bool {
		return p.Path == o.path || o.path == "" && len(in.Paths) == 1
	})
	switch {
	case e.Tool == event.Shell:
		return narrowestForShell(x, o, in)
	case e.Tool == event.MCP:
		x.MCP = e.Subject()
	case e.Tool == event.WebFetch:
		x.URL = e.Subject()
	case about >= 0:
		x.Rule, x.Path = o.Rule, escapeGlob(shortName(in.Paths[about]))
	default:
		x.Rule, x.Tool = o.Rule, e.Tool
	}
	return x, !strings.Contains(x.MCP+x.URL, "*")
}

func narrowestForShell(x config.Exception, o *objection, in *facts.Input) (config.Exception, bool) {
	if o.command != nil && o.Class != event.Opaque && isFullySpelled(o.command, in) {
		x.Command, _ = spell(o.command)
	}
	if x.Command == "" {
		x.Line = event.Event{Tool: in.Tool, Args: in.Args}.Subject()
	}
	if o.command == nil {
		return x, true
	}
	// The same words reach another file when they are run in another folder.
	if at := slices.IndexFunc(in.Paths, func(p facts.Path) bool { return p.Path == o.path }); at >= 0 {
		if p := in.Paths[at]; !p.Unknown && !slices.Contains(o.command.Argv, p.Path) {
			x.Path = escapeGlob(shortName(p))
		}
	}
	return x, pinTarget(&x, o.command)
}

// isFullySpelled reports whether a command's words say all that it does, and
// can be written as a pattern.
func isFullySpelled(command *facts.Command, in *facts.Input) bool {
	if len(command.Unknown) > 0 || len(command.Env) > 0 || command.Stdin != facts.Terminal ||
		command.Host+command.Container != "" {
		return false
	}
	written, err := spell(command)
	return err == nil &&
		parsePattern(written, facts.Env{Root: in.Project, Home: in.Home, NoDisk: true}).matches(command)
}

func shortName(p facts.Path) string {
	switch p.Zone {
	case facts.InProject:
		return p.Name
	case facts.InHome:
		return "~/" + p.Name
	default:
		return p.Path
	}
}

// advice tells the person how to let such an action through.
func (g *Gate) advice(o *objection, in *facts.Input) string {
	switch managed := g.requiredBy(o); {
	case o.Decision == event.Deny:
		return "no exception or approval allows this; a person who means it can do it themselves"
	case o.Class == event.Tamper:
		return "a person can approve it once or make the change themselves; no setting allows it"
	case len(managed) > 0:
		return "approve it once; only the managed settings in " + managed[0].File + " can allow it for good"
	case o.askedForBy(scopesGate):
		return "approve it once, or name a scope with GATEPOST_SCOPE and widen it under scopes in gatepost.yaml"
	case in.Event == event.PromptSubmit:
		return "change the prompt, or the gate " + o.Rule
	}
	x, narrow := narrowest(o, in)
	if !narrow {
		return "approve it once; " + errTooWide.Error()
	}
	written := spellException(x)
	if len(written) > maxAdviceBytes {
		written = "an exception"
	}
	return "approve it once, or add " + written + " to before_tool.allow in gatepost.yaml"
}

// spellException writes an exception as YAML on one line.
func spellException(x config.Exception) string {
	var fields []string
	for _, field := range [][2]string{
		{"command", x.Command}, {"line", x.Line}, {"path", x.Path}, {"push", x.Push}, {"kube_context", x.KubeContext},
		{"target", x.Target}, {"mcp", x.MCP}, {"url", x.URL}, {"tool", x.Tool}, {"rule", x.Rule},
	} {
		if field[1] != "" {
			fields = append(fields, fmt.Sprintf("%s: %q", field[0], field[1]))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
