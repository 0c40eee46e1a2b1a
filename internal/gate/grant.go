package gate

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// grants reports whether exceptions with grant cover the whole of an action.
func (g *Gate) grants(in *facts.Input) bool {
	var granting []*entry
	for _, s := range g.sources {
		for _, x := range s.allow {
			if x.Grant {
				granting = append(granting, x)
			}
		}
	}
	granted := func(about objection, by func(*entry) bool) bool {
		return slices.ContainsFunc(granting, func(x *entry) bool { return x.covers(&about, in) && by(x) })
	}
	switch {
	case len(granting) == 0 || in.Event == event.PromptSubmit:
		return false
	case in.Tool != event.Shell && len(in.Paths) > 1:
		return !slices.ContainsFunc(in.Paths, func(p facts.Path) bool {
			return !granted(objection{path: p.Path}, func(*entry) bool { return true })
		})
	case granted(objection{}, func(*entry) bool { return true }):
		return true
	case in.Tool != event.Shell || len(in.Unseen) > 0:
		return false
	}
	e := event.Event{Tool: in.Tool, Args: in.Args}
	programs, plain := plainCommands(e.Subject())
	if !plain || !slices.Contains([]string{"", "sh", "bash", "zsh"}, e.Arg("shell")) || e.Args["env"] != nil {
		return false
	}
	// What a granted command starts is part of it, so only the line's own commands count.
	for i := range in.Commands {
		command := &in.Commands[i]
		if command.Script != "" {
			continue
		}
		if !granted(objection{command: command}, func(x *entry) bool { return x.startsAlike(command) }) {
			return false
		}
		written := append(slices.Clone(command.Wrappers), command.Program)[0]
		programs = slices.DeleteFunc(programs, func(program string) bool { return program == written })
	}
	return len(programs) == 0
}

// startsAlike reports whether the command has no wrapper or variable that the entry lacks.
func (x *entry) startsAlike(command *facts.Command) bool {
	var pattern commandPattern
	if x.Command != "" {
		pattern = *x.pattern()
	}
	return slices.Equal(pattern.Wrappers, command.Wrappers) && len(pattern.Env) == len(command.Env)
}

// plainCommands returns the first word of each command of a line. It reports
// whether the line is nothing but commands of literal words, joined by && || ; or |,
// whose output is at most merged or discarded.
func plainCommands(line string) (programs []string, plain bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, false
	}
	plain = true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted,
			*syntax.Assign:
		case *syntax.Stmt:
			plain = plain && !node.Background && !node.Coprocess
		case *syntax.CallExpr:
			if plain = plain && len(node.Args) > 0; plain {
				programs = append(programs, node.Args[0].Lit())
			}
		case *syntax.Redirect:
			target := node.Word.Lit()
			plain = plain && (target == "/dev/null" || node.Op == syntax.DplOut && (target == "1" || target == "2"))
		default:
			plain = false
		}
		return plain
	})
	return programs, plain && len(programs) > 0
}
