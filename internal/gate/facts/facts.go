// Package facts finds what an action would do, as plain data for policies: the
// commands that would run, the paths and hosts they reach, the variables they
// expose and the code that cannot be seen. It makes no judgement.
//
// Finding facts runs nothing and changes nothing. It reads only links, folder
// listings and the scripts that a command names. What cannot be known is marked
// unknown and never taken for empty.
package facts

import (
	"cmp"
	"os"
	"path"
	"runtime"
	"time"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// The limits on one event, beside those of package shell. Past one, the facts
// hold an [Unseen] of kind [OverLimit].
const (
	// MaxCommands bounds the commands of one command line.
	MaxCommands = 2_000
	// MaxPaths bounds its paths.
	MaxPaths = 5_000
	// MaxScriptDepth bounds scripts, tasks and targets that start one another.
	MaxScriptDepth = 16
	// MaxScriptBytes bounds a script file, makefile or package.json.
	MaxScriptBytes = 1 << 20
)

// Env is the world in which an event happens. None of its folders need exist.
type Env struct {
	// Root is the project's root. Its git worktrees are found from it.
	Root string
	// Home is the person's home folder. Unset means that of this process.
	Home string
	// Temp lists the temporary folders. Unset means those of this system.
	Temp []string
	// Added lists further folders that are in scope. They may start with ~ or
	// be relative to Root, and a part may be *.
	Added []string
	// Run is the state of the run.
	Run Run
	// Now is the time of the decision.
	Now time.Time
	// OS is the system whose paths are meant, as a GOOS. Unset means this one.
	OS string
	// NoDisk makes every file seem absent, so that the facts are the same on
	// every machine.
	NoDisk bool
}

// Of returns the event with its facts.
func Of(e event.Event, env Env) Input {
	f := newFinder(env)
	f.found = Input{
		Event: e.Kind, RunID: e.RunID, Agent: e.Agent, Scope: e.Scope, Tool: e.Tool, Args: e.Args, Prompt: e.Prompt,
		Cwd: f.places.Resolve(f.places.Root, f.places.ExpandHome(e.Cwd)), Project: f.places.Root, Home: f.places.Home,
		Commands: []Command{}, Paths: []Path{}, Requests: []Request{}, Variables: []Variable{},
		Credentials: []Credential{}, Unseen: []Unseen{},
		Run: Run{Scope: cmp.Or(env.Run.Scope, e.Scope), Artifacts: env.Run.Artifacts},
		Now: env.Now.Format(time.RFC3339),
	}
	if e.Args == nil {
		f.found.Args = map[string]any{}
	}
	if env.Run.Artifacts == nil {
		f.found.Run.Artifacts = map[string]event.ArtifactState{}
	}
	top := frame{finder: f, wrappers: []string{}}
	top.tool(e)
	if f.session.Exceeded != "" {
		top.unseen(OverLimit, f.session.Exceeded, NoCommand, nil)
	}
	return f.found
}

// finder gathers the facts of one event.
type finder struct {
	found   Input
	session shell.Session
	places  *place.Map
	// given holds the variables whose values are known without being set.
	given map[string]string
	// written holds the text of the files that the command line has written.
	written map[string]string
	moved   []move
	// fetchers holds the commands whose output is downloaded or decoded.
	fetchers map[int]bool
	// lines holds the indexes of the commands that have the same words.
	lines map[string][]int
	// recorded holds the paths and variables that were found, to list each once.
	recorded map[any]bool
}

func newFinder(env Env) *finder {
	if env.Home == "" {
		env.Home, _ = os.UserHomeDir()
	}
	if env.Temp == nil {
		env.Temp = []string{os.TempDir(), "/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/var/folders/*/*/T", "/private/var/folders/*/*/T"}
	}
	places := place.New(place.Layout{OS: cmp.Or(env.OS, runtime.GOOS), Root: env.Root, Home: cmp.Or(env.Home, "/nonexistent"),
		Temp: env.Temp, Added: env.Added, NoDisk: env.NoDisk})
	home, temp := places.Home, "/tmp"
	if len(env.Temp) > 0 {
		temp = places.Join("/", env.Temp[0])
	}
	return &finder{
		places: places, written: map[string]string{}, fetchers: map[int]bool{}, lines: map[string][]int{}, recorded: map[any]bool{},
		given: map[string]string{
			"HOME": home, "USERPROFILE": home, "USER": path.Base(home), "TMPDIR": temp, "TEMP": temp, "TMP": temp,
			"SHELL": "/bin/sh", "CLAUDE_PROJECT_DIR": places.Root,
			"XDG_CONFIG_HOME": home + "/.config", "XDG_CACHE_HOME": home + "/.cache",
			"XDG_STATE_HOME": home + "/.local/state", "XDG_DATA_HOME": home + "/.local/share",
		},
	}
}

// first reports whether a fact is found for the first time.
func (f *finder) first(fact any) bool {
	if f.recorded[fact] {
		return false
	}
	f.recorded[fact] = true
	return true
}
