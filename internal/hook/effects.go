package hook

import (
	"slices"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// mayChangeUnnamedFiles reports whether the project must be surveyed after an
// event. Skipping that after a command that only looks saves the survey's time,
// and keeps what the person saved meanwhile out of the run.
func (s *session) mayChangeUnnamedFiles(e event.Event) bool {
	switch e.Tool {
	case event.Read, event.Write, event.Edit, event.Search, event.WebFetch, event.WebSearch, event.Internal:
		return false
	case event.Shell:
		input := facts.Of(e, facts.Env{Root: s.root})
		return len(input.Unseen) > 0 || slices.ContainsFunc(input.Paths, changes) ||
			slices.ContainsFunc(input.Commands, func(c facts.Command) bool { return !onlyLooks(c) })
	default:
		return true // An MCP tool may write, and a deleted path may be a folder.
	}
}

// aboutToChange returns the covered files that the events name for a change.
func (s *session) aboutToChange(events []event.Event) (names []string) {
	for _, e := range events {
		for _, path := range slices.DeleteFunc(facts.Of(e, facts.Env{Root: s.root}).Paths, func(p facts.Path) bool { return !changes(p) }) {
			if name, inside := project.Name(s.root, e.Cwd, path.Path); inside {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	v, err := s.verifier()
	return slices.DeleteFunc(names, func(name string) bool { return err != nil || !v.covers(name) })
}

func changes(path facts.Path) bool {
	return path.Access == facts.Write || path.Access == facts.Delete || path.Access == facts.Move
}

// onlyLooks reports whether a command changes no file that its facts do not name.
func onlyLooks(command facts.Command) bool {
	switch command.Argv[0] {
	case "[", "cat", "cd", "cut", "date", "diff", "du", "echo", "false", "grep", "head", "jq", "ls", "nl", "printf",
		"pwd", "rg", "sleep", "stat", "tail", "test", "tr", "true", "wc", "which":
		return command.Program == command.Argv[0]
	case "git":
		return len(command.Operands) > 0 && slices.Contains([]string{"blame", "diff", "log", "show", "status"}, command.Operands[0])
	default:
		return false
	}
}
