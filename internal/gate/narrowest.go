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

// Narrowest returns the exceptions that let the event through and as little
// else as possible. It fails for an event that no exception can allow.
func (g *Gate) Narrowest(ctx context.Context, e event.Event) ([]config.Exception, error) {
	h, err := g.hear(ctx, e, Run{})
	if err != nil {
		return nil, err
	}
	var exceptions []config.Exception
	for _, o := range h.objections {
		if o.excused {
			continue
		}
		if !o.negotiable() {
			return nil, fmt.Errorf("no exception can allow this: %s", presentable(o.Message))
		}
		x := narrowest(o, h.input)
		if !newException(x, g.env).lifts(o, h.input) && e.Tool == event.Shell {
			x = config.Exception{Line: e.Subject(), Rule: o.Rule}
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

// narrowest returns the exception for one objection.
func narrowest(o *objection, in *facts.Input) (x config.Exception) {
	e := event.Event{Tool: in.Tool, Args: in.Args}
	if o.Rule == scopesGate || o.own {
		x.Rule = o.Rule
	}
	switch {
	case e.Tool == event.Shell:
		if o.command != nil && o.Class != event.Opaque && speaksForItself(o.command) {
			x.Command, _ = spell(o.command)
		}
		if x.Command == "" {
			x.Line = e.Subject()
		}
	case e.Tool == event.MCP:
		x.MCP = e.Subject()
	case e.Tool == event.WebFetch:
		x.URL = e.Subject()
	case len(in.Paths) == 1:
		x.Rule, x.Path = o.Rule, escapeGlob(shortName(in.Paths[0]))
	default:
		x.Rule, x.Tool = o.Rule, e.Tool
	}
	return x
}

// speaksForItself reports whether a command's words say all that it does.
func speaksForItself(command *facts.Command) bool {
	return len(command.Unknown) == 0 && command.Stdin == facts.Terminal && command.Host == ""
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
func (h *hearing) advice(o *objection) string {
	switch {
	case o.Decision == event.Deny:
		return "no setting or approval allows this; a person who means it can do it themselves"
	case o.Class == event.Tamper:
		return "a person can approve it once or make the change themselves; no setting allows it"
	case o.held:
		names := unsettled(h.input)
		return "an exception allows this once the run's files are verified; not yet verified: " + strings.Join(names[:min(len(names), 5)], ", ")
	case o.Rule == scopesGate && !o.own:
		return "approve it once, or name a scope with GATEPOST_SCOPE and widen it under scopes in gatepost.yaml"
	case h.input.Event == event.PromptSubmit:
		return fmt.Sprintf("change the prompt, or add {rule: %s} to before_tool.allow in gatepost.yaml", o.Rule)
	}
	x := narrowest(o, h.input)
	var fields []string
	for _, field := range [][2]string{
		{"command", x.Command}, {"line", x.Line}, {"path", x.Path}, {"mcp", x.MCP}, {"url", x.URL}, {"tool", x.Tool}, {"rule", x.Rule},
	} {
		if field[1] != "" {
			fields = append(fields, fmt.Sprintf("%s: %q", field[0], field[1]))
		}
	}
	entry := "{" + strings.Join(fields, ", ") + "}"
	if len(entry) > maxAdviceBytes {
		entry = "an exception"
	}
	return "approve it once, or add " + entry + " to before_tool.allow in gatepost.yaml"
}
