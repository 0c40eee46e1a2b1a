package agent

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/base/jsonedit"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// Setup describes how gatepost is installed in a client. It only describes:
// package install does the writing.
type Setup struct {
	// Program is the client's own command. It, or the Folder in a project or
	// under the home folder, shows that the client is in use.
	Program, Folder string
	// UserOnly marks a client that has no hooks for a single project.
	UserOnly bool
	// Files returns what an installation consists of. The first holds the hooks.
	Files func(*Client, Target) []File
	// Step is what the person must still do in the client, if anything.
	Step string
	// Obstacles reports what keeps the client from running hooks that are in place.
	Obstacles func(context.Context, Target, File) []Obstacle
	// Canary returns the payload that the client sends before a shell command.
	Canary func(command, dir string) Object
	// Imports returns the context that the client is already set up to inject.
	Imports func(Target) Import
}

// Import is context found in a client's settings, with absolute content files.
type Import struct {
	Source  string
	Entries []config.Context
	// Skipped says which entries have no counterpart in gatepost, and why.
	Skipped []string
}

// Scope says whom an installation is for. It is also the value of --from.
type Scope string

// The scopes.
const (
	Personal Scope = "project" // This person, in one project.
	Shared   Scope = "shared"  // Everyone who clones the project.
	User     Scope = "user"    // This person, in every project.
)

// Scopes lists every [Scope].
func Scopes() []Scope { return []Scope{Personal, Shared, User} }

// Target is where and for whom hooks are installed.
type Target struct {
	Scope      Scope
	Root, Home string
	// Program is the gatepost that the hooks run: a path, or a name on PATH.
	Program string
	Windows bool
}

// UserDir returns the folder that the variable names, or else one under Home.
func (t Target) UserDir(variable, underHome string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	return filepath.Join(t.Home, underHome)
}

// Path returns inProject within Root, or forUser if that is the scope.
func (t Target) Path(inProject, forUser string) string {
	if t.Scope == User {
		return filepath.Clean(forUser)
	}
	return filepath.Join(t.Root, inProject)
}

// Within reports whether Root is the folder or lies below it.
func (t Target) Within(folder string) bool {
	_, inside := project.Name(project.Resolve(folder), t.Root, t.Root)
	return inside
}

// HookArguments returns the arguments with which an installed hook runs Program.
func (t Target) HookArguments(client, event string) []string {
	return []string{"hook", "--agent", client, "--event", event, "--from", string(t.Scope)}
}

// Failure is the reason for refusing a tool call when Program gives no answer.
func (t Target) Failure() string {
	if t.Scope == Shared {
		return "This project checks tool calls with gatepost, which is missing or failed. " +
			"Ask the person to install it on PATH (in a clone of its source: go install ./cmd/...) and run gatepost doctor."
	}
	return "gatepost is missing or failed, so this call was stopped. " +
		"Ask the person to install it again and run gatepost init, or to remove its hooks."
}

// Generated heads a file that is wholly gatepost's, where the format has comments.
const Generated = "Written by gatepost init, which replaces this file. Remove it with gatepost init --undo."

// CanarySession is the session that a canary claims to be part of.
const CanarySession = "gatepost-canary"

// File is one file of an installation. With Content it is wholly gatepost's.
// Otherwise it is the client's JSON, into which Settings and Hooks are merged.
type File struct {
	Path     string
	Content  []byte
	Settings []Setting
	Hooks    []Hook
	// Rejects lists what makes the client ignore the whole file.
	Rejects []jsonedit.Liberty
	// Gate is the command line that the file makes the client run before a tool.
	Gate []string
}

// Setting is a value that a client's JSON must have.
type Setting struct {
	Keys  []string
	Value any
	// Listed asks for Value to be in the list at Keys, if that list has any items.
	Listed bool
	// Common marks a value that others rely on too, and that is never removed.
	Common bool
}

// Hook is gatepost's item in the list at hooks.<Event>.
type Hook struct {
	Event string
	Item  Object
}

// Obstacle is a reason why installed hooks may not run.
type Obstacle struct {
	Problem, Fix string
	// Doubt says that the hooks may well run, but that this could not be shown.
	Doubt bool
}
