// Package facts finds what an action would do, as plain data for policies: the
// commands that would run, the paths and hosts they reach, the variables they
// expose and the code that cannot be seen. It makes no judgement.
//
// A first pass reads the event, and of the disk only links, folder listings and
// the scripts that a command names. A second pass asks the world about what the
// first found: what a change would lose, where a command really goes, and whether
// a file that is shown holds a credential. Nothing is changed, and no program
// runs but git. What cannot be known is marked unknown and never taken for empty.
package facts

import (
	"cmp"
	"context"
	"os"
	"path"
	"runtime"
	"time"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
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

// MaxStateTime bounds the time spent on asking the world.
const MaxStateTime = 3 * time.Second

// Env is the setting in which an event happens. None of its folders need exist.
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
	// Memory is what the run has done and been allowed so far.
	Memory Memory
	// World holds the disk, the environment and git. Unset means this machine's.
	World world.World
	// NoDisk is short for a World with nothing in it.
	NoDisk bool
}

// Find returns the event with all its facts. State that cannot be had before ctx
// ends, or within [MaxStateTime], is unknown.
func Find(ctx context.Context, e event.Event, env Env) Input {
	ctx, cancel := context.WithTimeout(ctx, MaxStateTime)
	defer cancel()
	f := newFinder(ctx, env)
	f.asksState = true
	return f.find(e, env)
}

// Of is [Find] without state: it runs no git, and looks into no file but scripts.
func Of(e event.Event, env Env) Input { return newFinder(context.Background(), env).find(e, env) }

func (f *finder) find(e event.Event, env Env) Input {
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
	f.memory.recall(&f.found.Run, browserOf(f.found.Args))
	top := frame{finder: f, wrappers: []string{}}
	top.tool(e)
	if f.session.Exceeded == "" {
		f.secondPass()
	}
	if f.session.Exceeded != "" {
		top.unseen(OverLimit, f.session.Exceeded, NoCommand, nil)
	}
	return f.found
}

// secondPass completes the facts that depend on the whole line or on the world.
func (f *finder) secondPass() {
	if repo := f.repository(f.found.Cwd); repo != nil {
		f.found.Git = Git{Branch: repo.Branch(f.ctx), DefaultBranch: repo.DefaultBranch(f.ctx)}
	}
	f.settleOutputs()
	for _, c := range f.calls {
		f.effects = c.earlier
		c.findTarget()
		c.findDownloads()
		c.findDiscards()
		c.findStagedSecrets()
		c.findPrintedSettings()
	}
	f.findShownCredentials()
	for i := range f.found.Paths {
		f.findState(i)
	}
	f.settleReadOnly()
}

// finder gathers the facts of one event.
type finder struct {
	found   Input
	session shell.Session
	places  *place.Map
	// calls and reaches hold what else is known of each command and each path.
	calls   []*call
	reaches []reached
	// effects is what the commands so far may have changed.
	effects effects
	// started counts the commands that have been followed.
	started int

	// ctx bounds the questions to the world, which are put only if asksState is set.
	ctx          context.Context
	world        world.World
	asksState    bool
	memory       Memory
	repositories map[string]*world.Repository
	// unignored holds, by folder, the files that git neither tracks nor ignores.
	unignored map[string][]string
	// abandoned holds git's options that leave out the refs that the line gives up.
	abandoned []string
	// walked counts the folder entries looked at, and scanned the bytes searched.
	walked, scanned int

	// given holds the variables whose values are known without being set.
	given map[string]string
	// written holds the text of the files that the command line has written.
	written map[string]string
	moved   []move
	// fetchers holds the commands whose output is downloaded or decoded.
	fetchers map[int]bool
	// lines holds the indexes of the commands that have the same words.
	lines map[string][]int
	// recorded holds the variables and other facts that were found, to list each once.
	recorded map[any]bool
	// listed holds the index of each path.
	listed map[pathKey]int
}

func newFinder(ctx context.Context, env Env) *finder {
	if env.NoDisk {
		env.World = world.Fake{}
	} else if env.World == nil {
		env.World = world.Machine{}
	}
	if env.Home == "" {
		env.Home, _ = os.UserHomeDir()
	}
	if env.Temp == nil {
		env.Temp = []string{os.TempDir(), "/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/var/folders/*/*/T",
			"/private/var/folders/*/*/T"}
	}
	places := place.New(place.Layout{OS: cmp.Or(env.OS, runtime.GOOS), Root: env.Root,
		Home: cmp.Or(env.Home, "/nonexistent"),
		Temp: env.Temp, Added: env.Added, World: env.World})
	home, temp := places.Home, "/tmp"
	if len(env.Temp) > 0 {
		temp = places.Join("/", env.Temp[0])
	}
	return &finder{
		ctx: ctx, world: env.World, memory: env.Memory, repositories: map[string]*world.Repository{},
		unignored: map[string][]string{}, listed: map[pathKey]int{},
		places: places, written: map[string]string{}, fetchers: map[int]bool{}, lines: map[string][]int{},
		recorded: map[any]bool{},
		given: map[string]string{
			"HOME": home, "USERPROFILE": home, "USER": path.Base(home), "TMPDIR": temp, "TEMP": temp, "TMP": temp,
			"SHELL": "/bin/sh", "CLAUDE_PROJECT_DIR": places.Root, "CLAUDE_JOB_DIR": home + "/.claude/jobs/job",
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
