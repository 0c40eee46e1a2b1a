// Package facts finds what an action would do, as plain data for policies: the
// commands that would run, the paths and hosts they reach, the variables they
// expose and the code that cannot be seen. It makes no judgement.
//
// Finding facts runs nothing and changes nothing. It reads only links, folder
// listings and the scripts that a command names. What cannot be known is marked
// unknown and never taken for empty.
package facts

import (
	"time"

	"github.com/gatepost/gatepost/internal/event"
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
}

// Of returns the event with its facts.
func Of(e event.Event, env Env) Input {
	return Input{Event: e.Kind, Tool: e.Tool, Args: e.Args, Project: env.Root,
		Unseen: []Unseen{{Kind: Unparsed, Detail: "the command", Producers: []int{}, Command: NoCommand}}}
}
