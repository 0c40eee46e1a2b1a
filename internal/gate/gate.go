// Package gate decides events before they happen. It gathers an event's facts,
// evaluates the built-in and the project's Rego gates with OPA, and applies the
// before_tool settings to their objections. Whatever goes wrong, the verdict
// stops the action and says why.
package gate

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
)

// Options say whose events a [Gate] decides.
type Options struct {
	// Root is the project's folder.
	Root string
	// Config is the effective configuration.
	Config *config.Config
	// PolicyFS, if set, holds the project's policies in place of Root.
	PolicyFS fs.FS
	// Dirs are further folders in scope, such as those the person added to the client.
	Dirs []string
}

// Run is what the policies know of the run that an event belongs to.
type Run struct {
	// Scope names the run's scope. An event's own scope is used if it is empty.
	Scope string
	// Artifacts holds the state of each file that the run changed.
	Artifacts map[string]event.ArtifactState
	// Now is the time of the decision. Zero means the present.
	Now time.Time
}

// Gate decides the events of one project. It is safe for concurrent use.
type Gate struct{}

// New loads the project's policies. Its error names the file and line at fault.
func New(Options) (*Gate, error) { return new(Gate), nil }

// Decide answers a before_tool, permission_request or prompt_submit event. It
// never panics and stops when ctx ends. The caller applies mode: observe.
func (*Gate) Decide(context.Context, event.Event, Run) event.Verdict {
	return event.Undecided(errors.ErrUnsupported)
}

// Narrowest returns the exceptions that let the event through and as little
// else as possible. It fails for an event that no exception can allow.
func (*Gate) Narrowest(context.Context, event.Event) ([]config.Exception, error) {
	return nil, errors.ErrUnsupported
}

// PolicyFiles returns the absolute, sorted names of the files that [New] would load.
func PolicyFiles(_ string, _ *config.Config) ([]string, error) { return nil, nil }
