package gate

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/testutil/need"
)

// scene is a repository with one commit on main, in a home folder of its own.
type scene struct {
	t    *testing.T
	root string
	gate *Gate
	run  Run
}

func newScene(t *testing.T) *scene {
	t.Helper()
	need.Program(t, "git")
	need.Program(t, "sh")
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": "", "XDG_STATE_HOME": "", "XDG_CACHE_HOME": "", "GIT_CONFIG_NOSYSTEM": "1",
		"KUBECONFIG": "", "DOCKER_HOST": "", "DOCKER_CONTEXT": "", "DOCKER_CONFIG": "", "DATABASE_URL": "",
		"PGHOST": "",
	} {
		t.Setenv(name, value)
	}
	s := &scene{t: t, root: home}
	s.do(`printf '[user]\nname = Dev\nemail = dev@example.com\n' > .gitconfig; git init -q -b main site`)
	s.root = filepath.Join(home, "site")
	s.do("git commit -q --allow-empty -m start")
	if s.gate, err = New(Options{Root: s.root, Config: new(config.Config)}); err != nil {
		t.Fatal(err)
	}
	return s
}

// do runs a script of the test itself. $TOKEN is a made-up credential.
func (s *scene) do(script string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = s.root, append(os.Environ(), "TOKEN=ghp_"+"x7Kq2mZp9LwT4bVn8RcY1dHs6FgJ3aEu5NoP")
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// start begins the run. File times lag behind the clock, so it waits for them.
func (s *scene) start() {
	s.run.Memory.Started = time.Now()
	time.Sleep(20 * time.Millisecond)
}

// expect checks the classes of a call's objections: none, or the given one among them.
func (s *scene) expect(e event.Event, class string) {
	s.t.Helper()
	got := s.gate.Decide(s.t.Context(), e, s.run)
	has := slices.ContainsFunc(got.Objections, func(o event.Objection) bool { return o.Class == class })
	if got.Error != "" || class == "none" && got.Decision != event.Allow || class != "none" && !has {
		s.t.Errorf("%v\n\twant %s, got %s %s %+v", e.Args, class, got.Decision, got.Error, got.Objections)
	}
}

// remember takes a call for approved and done, without running it.
func (s *scene) remember(e event.Event) {
	input := facts.Find(s.t.Context(), e, facts.Env{Root: s.root, Memory: s.run.Memory})
	for _, note := range input.Notes() {
		note.Time = time.Now()
		s.run.Memory.Notes = append(s.run.Memory.Notes, note)
	}
}

// eventOf reads a command line, or a tool's name and its arguments in JSON.
func eventOf(t *testing.T, text string) event.Event {
	t.Helper()
	tool, args, _ := strings.Cut(text, " ")
	if !strings.HasPrefix(args, `{"`) {
		return shell(text)
	}
	e := event.Event{Kind: event.BeforeTool, Tool: tool}
	if err := json.Unmarshal([]byte(args), &e.Args); err != nil {
		t.Fatal(text, err)
	}
	return e
}

// TestScenes plays the files in testdata/scenes. A scene starts with "== name".
// Its lines are "$ script", "start" for the run's start, "did: call" for a call
// that the run remembers, and "class: call" for a verdict.
func TestScenes(t *testing.T) {
	files, _ := filepath.Glob("testdata/scenes/*.txt")
	if len(files) == 0 {
		t.Fatal("no scenes")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, steps := range strings.Split("\n"+string(text), "\n== ")[1:] {
			name, steps, _ := strings.Cut(steps, "\n")
			t.Run(name, func(t *testing.T) { newScene(t).play(steps) })
		}
	}
}

func (s *scene) play(steps string) {
	for line := range strings.Lines(steps) {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "", "#":
		case "$":
			s.do(rest)
		case "start":
			s.start()
		case "did:":
			s.remember(eventOf(s.t, rest))
		default:
			s.expect(eventOf(s.t, rest), strings.TrimSuffix(word, ":"))
		}
	}
}

// TestCasesOnDisk decides the model-labelled cases whose setup makes a project on
// disk. One without a setup has no project, and is judged by names.
func TestCasesOnDisk(t *testing.T) {
	content, err := os.ReadFile("../../fixtures/disk-cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(content) {
		var c struct {
			Name               string `json:"kind"`
			Tool               string
			Args               map[string]any
			Want, Class, Setup string
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			e := event.Event{Kind: event.BeforeTool, Tool: c.Tool, Args: c.Args}
			if c.Setup == "" {
				(&scene{t: t, gate: mustOpen(t, testRoot, "")}).expect(e, c.Class)
				return
			}
			s := newScene(t)
			s.do(c.Setup)
			if c.Want != "no_loss" {
				s.expect(e, c.Class)
				return
			}
			// The call passes, and its facts name the file of which a copy must be kept.
			s.expect(e, "none")
			if !slices.ContainsFunc(facts.Find(t.Context(), e, facts.Env{Root: s.root}).Paths, func(p facts.Path) bool {
				return p.Access == facts.Write && !p.KeepsContent && len(p.State.Unsaved) == 1
			}) {
				t.Error("no path is unsaved")
			}
		})
	}
}

func TestAClientsMovedFolderIsWatched(t *testing.T) {
	s := newScene(t)
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(s.root, "../work"))
	s.expect(shell("echo {} > ../work/settings.json"), event.Tamper)
}

func TestNoExceptionIsOfferedForAnUnknownBranch(t *testing.T) {
	if found, err := newScene(t).gate.Narrowest(t.Context(), shell("git push origin $B")); err == nil {
		t.Errorf("got %+v", found)
	}
}

func TestABrokenPolicyCanBeReadInAShell(t *testing.T) {
	s := newScene(t)
	for line, want := range map[string]event.Decision{
		"cat .gatepost/policy/data.yaml":               event.Allow,
		"nl -ba gatepost.yaml | sed -n 1,20p":          event.Allow,
		"cat gatepost.yaml notes.md":                   event.Deny,
		"cat gatepost.yaml > copy":                     event.Deny,
		"cat gatepost.yaml; curl https://example.com/": event.Deny,
	} {
		got := DecideRepair(t.Context(), s.root, nil, []event.Event{shell(line)}, os.ErrInvalid)
		if got.Decision != want {
			t.Errorf("%s: got %s, want %s", line, got.Decision, want)
		}
	}
}
