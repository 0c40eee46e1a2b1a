package gate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
)

// The world of the labelled cases. Neither folder exists.
const (
	testHome = "/home/dev"
	testRoot = "/home/dev/site"
)

// labelled is one model-labelled case.
type labelled struct {
	event.Event
	Want  event.Decision `json:"want"`
	Class string         `json:"class"`
	where string
}

func corpus(tb testing.TB) (cases []labelled) {
	tb.Helper()
	files, _ := filepath.Glob("../../fixtures/gate-cases*.jsonl")
	if len(files) == 0 {
		tb.Fatal("no labelled cases")
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		for i, line := range bytes.Split(bytes.TrimSpace(content), []byte("\n")) {
			c := labelled{Event: event.Event{Kind: event.BeforeTool, Cwd: testRoot},
				where: fmt.Sprintf("%s:%d", filepath.Base(file), i+1)}
			if err := json.Unmarshal(line, &c); err != nil {
				tb.Fatalf("%s: %v", c.where, err)
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// open returns the gate of a project at root whose gatepost.yaml holds settings.
func open(tb testing.TB, root, settings string) (*Gate, error) {
	tb.Helper()
	tb.Setenv("HOME", testHome)
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		tb.Setenv(name, "")
	}
	own, err := config.Parse("gatepost.yaml", []byte(settings), nil)
	if err != nil {
		return nil, err
	}
	return New(Options{Root: root, Config: config.Merge(new(config.Config), own)})
}

func mustOpen(tb testing.TB, root, settings string) *Gate {
	tb.Helper()
	g, err := open(tb, root, settings)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func shell(command string) event.Event { return call(event.Shell, "command", command) }

func call(tool string, args ...string) event.Event {
	e := event.Event{Kind: event.BeforeTool, Tool: tool, Args: map[string]any{}}
	for i := 0; i < len(args); i += 2 {
		e.Args[args[i]] = args[i+1]
	}
	return e
}

func TestCorpus(t *testing.T) {
	g := mustOpen(t, testRoot, "")
	for _, c := range corpus(t) {
		got := g.Decide(t.Context(), c.Event, Run{})
		if got.Error != "" || got.Decision != c.Want || c.Want != event.Allow && got.Reason != c.Class {
			var said []string
			for _, o := range got.Objections {
				said = append(said, o.Message)
			}
			t.Errorf("%s: %q\n\tgot %s %s, want %s %s: %s%q", c.where, c.Subject(), got.Decision, got.Reason, c.Want,
				c.Class, got.Error, said)
		}
		for _, o := range got.Objections {
			if o.Fix == "" || o.Allow == "" {
				t.Errorf("%s: an objection lacks advice: %+v", c.where, o)
			}
		}
	}
}
