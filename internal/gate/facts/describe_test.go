package facts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// sealed is a machine with no files.
func sealed() facts.Env {
	return facts.Env{Root: "/home/dev/site", Home: "/home/dev", Temp: []string{"/tmp"}, OS: "linux",
		World: world.Fake{}}
}

func ofCommand(command string, env facts.Env) facts.Input {
	return facts.Of(event.Event{Kind: event.BeforeTool, Tool: event.Shell, Args: map[string]any{"command": command}},
		env)
}

// describe gives each fact as a short line, which is how the tests name them.
func describe(input facts.Input) []string {
	var lines []string
	for _, c := range input.Commands {
		lines = append(lines, "run "+strings.Join(c.Argv, " "))
	}
	for _, p := range input.Paths {
		line := fmt.Sprintf("%s %s:%s", p.Access, p.Zone, p.Name)
		if p.Recursive {
			line += " -r"
		}
		lines = append(lines, line)
	}
	for _, r := range input.Requests {
		line := r.Method + " " + r.Host
		if r.Loopback {
			line += " loopback"
		}
		if r.SendsData {
			line += " data"
		}
		lines = append(lines, line)
	}
	for _, v := range input.Variables {
		lines = append(lines, fmt.Sprintf("%s $%s", v.Use, v.Name))
	}
	for _, c := range input.Credentials {
		lines = append(lines, "credential "+c.Path)
	}
	for _, u := range input.Unseen {
		lines = append(lines, "unseen "+string(u.Kind))
	}
	return lines
}

// expect checks facts against wishes separated by " ; ". A wish is a line of
// [describe], or "no" and the start of a line that must be absent. Unless a wish
// says otherwise, nothing may be unseen.
func expect(t *testing.T, input facts.Input, wishes string) {
	t.Helper()
	lines := describe(input)
	if !strings.Contains(wishes, "unseen") {
		wishes += " ; no unseen"
	}
	for wish := range strings.SplitSeq(wishes, " ; ") {
		met := slices.Contains(lines, wish)
		if start, absent := strings.CutPrefix(wish, "no "); absent {
			met = !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, start) })
		}
		if !met {
			t.Errorf("%v\nwant: %s\nhave: %s", input.Args, wish, strings.Join(lines, " ; "))
		}
	}
}
