package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/verdict"
)

// factsOf returns what can be read from the events alone.
func (s *session) factsOf(events []event.Event) []*facts.Input {
	env := facts.Env{Root: s.root}
	env.Home, _ = os.UserHomeDir() // Without it, ~ leads nowhere.
	inputs := make([]*facts.Input, len(events))
	for i, e := range events {
		inputs[i] = new(facts.Of(e, env))
	}
	return inputs
}

// effects says which files a call may change, or returns nil if it changes none.
// It only narrows the answer after the call, and decides who is sent back.
func (s *session) effects(events []event.Event, inputs []*facts.Input) *verdict.Call {
	call := verdict.Call{Agent: s.subagent()}
	for _, e := range events {
		if path := e.Arg("path"); edits(e) && filepath.IsAbs(path) {
			call.Paths = append(call.Paths, filepath.Clean(path))
		} else if edits(e) {
			call.Paths = append(call.Paths, filepath.Join(e.Cwd, path))
		}
		switch e.Tool {
		case event.Read, event.Write, event.Edit, event.Search, event.WebFetch, event.WebSearch, event.Internal:
		case event.Shell:
			call.Anywhere = call.Anywhere || len(inputs) == 0 ||
				slices.ContainsFunc(inputs, func(in *facts.Input) bool { return !in.ChangesNothing() })
			call.Background = call.Anywhere && s.inBackground(e)
			call.Restores = len(inputs) == 1 && onlyRestores(inputs[0])
		default:
			call.Anywhere = true // An MCP tool may write, and a deleted path may be a folder.
		}
	}
	if !call.Anywhere && len(call.Paths) == 0 {
		return nil
	}
	return &call
}

func edits(e event.Event) bool {
	return e.Tool == event.Write || e.Tool == event.Edit || e.Tool == event.Delete
}

// subagent names the subagent that makes the call, or is empty for the main agent.
func (s *session) subagent() string {
	if !s.call.Subagent && s.call.Kind != event.SubagentStop {
		return ""
	}
	return cmp.Or(s.call.SubagentID, "subagent")
}

var backgroundSyntax = lazy.Regexp(`[^&>|]&($|[^&>])|\b(nohup|setsid|disown)\b`)

// inBackground reports whether a command seems to leave a process running.
func (s *session) inBackground(e event.Event) bool {
	asked, _ := s.call.Payload.Object("tool_input")["run_in_background"].(bool)
	return asked || backgroundSyntax.Get().MatchString(e.Arg("command"))
}

// onlyRestores reports whether all that a line changes is what git brings from other commits.
func onlyRestores(in *facts.Input) bool {
	restoring := []string{"checkout", "fetch", "merge", "pull", "rebase", "stash", "switch"}
	return len(in.Unseen) == 0 && !slices.ContainsFunc(in.Paths, changedByShell) &&
		!slices.ContainsFunc(in.Commands, func(c facts.Command) bool {
			return !c.ReadOnly && (!slices.Contains(restoring, gitVerb(c)) || slices.Contains(c.Argv, "--"))
		})
}

// changedByShell reports whether no command changes the path, but the shell itself, as by a redirection.
func changedByShell(p facts.Path) bool { return p.Access.Changes() && p.Command == facts.NoCommand }

// gitVerb returns the subcommand of a git command that runs on this machine.
func gitVerb(c facts.Command) string {
	if c.Argv[0] != "git" || len(c.Operands) == 0 || c.Host != "" || c.Container != "" {
		return ""
	}
	return c.Operands[0]
}

// places returns the folders and files in which a call works.
func places(call *verdict.Call, inputs []*facts.Input) []string {
	paths := slices.Clone(call.Paths)
	for _, in := range inputs {
		for _, command := range in.Commands {
			if !command.ReadOnly && filepath.IsAbs(command.Cwd) {
				paths = append(paths, filepath.FromSlash(command.Cwd))
			}
		}
		for _, path := range in.Paths {
			onlyLooks := path.Access == facts.Read || path.Access == facts.List
			if path.Zone == facts.InWorktree || path.Zone == facts.InProject && !onlyLooks {
				paths = append(paths, filepath.FromSlash(path.Path))
			}
		}
	}
	return slices.Compact(paths[:min(len(paths), 200)])
}
