package agent

import (
	"cmp"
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
	// Tested lists the versions that the end-to-end tests run, oldest first.
	Tested []string
	// UserOnly is set for a client that has no hooks for a single project.
	UserOnly bool
	// SharedNeedsTop says that the client skips shared hooks when started in a subfolder.
	SharedNeedsTop bool
	// FollowsWorktrees says that the client runs the main worktree's personal hooks in the others.
	FollowsWorktrees bool
	// HooksOf is the client whose hook files this one runs, if it has none of its own.
	HooksOf *Client
	// Files returns what an installation consists of. The first holds the hooks.
	Files func(*Client, Target) []File
	// ManagedFile returns where an administrator puts the hooks, if there is such a place.
	ManagedFile func(Target) string
	// InCloud says that the client also runs shared hooks on machines that lack
	// gatepost. CloudFile returns the file, within the repository, that has it run
	// the command that installs gatepost there, unless its hooks do that.
	InCloud   bool
	CloudFile func(command string) (name string, content []byte)
	// Step is what the person must still do in the client, if anything.
	Step string
	// Problems reports what keeps the client from running hooks that are in place.
	Problems func(context.Context, Target, File) []Problem
	// Loads has the real client, of that version, load the plugin in the file.
	Loads func(ctx context.Context, file File, version string) error
	// Canary returns the payload that the client sends before a shell command.
	Canary func(command, dir string) Object
	// Imports returns the context that the client is already set up to inject.
	Imports func(Target) Import
}

// Owner returns the client under whose name this one's hooks are installed.
func (c *Client) Owner() *Client { return cmp.Or(c.Setup.HooksOf, c) }

// Files returns what an installation consists of. The first file holds the hooks.
// There are none if the client has no place for hooks of the target's scope.
func (c *Client) Files(target Target) []File {
	owner := c.Owner()
	files := owner.Setup.Files(owner, target)
	if target.Scope == Managed {
		if c.Setup.ManagedFile == nil {
			return nil
		}
		files[0].Path = c.Setup.ManagedFile(target)
	}
	return files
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
	Managed  Scope = "managed" // Everyone on this machine.
)

// Scopes lists those in which init writes. It only prints managed hooks.
func Scopes() []Scope { return []Scope{Personal, Shared, User} }

// Target is where and for whom hooks are installed.
type Target struct {
	Scope      Scope
	Root, Home string
	// MainRoot is the same project in the main git worktree, if Root is in another one.
	MainRoot string
	// InSubfolder says that the person works below Root.
	InSubfolder bool
	// Program is the gatepost that the hooks run: a path, or a name on PATH.
	Program string
	// Pinned says that the project has gatepost among its npm packages.
	Pinned bool
	// OS is the operating system, as Go names it.
	OS string
	// System is put before the paths of system folders. Only tests set it.
	System string
}

// SystemPath returns the one of the three paths that is for the target's system.
// On Windows it may start with a variable such as $ProgramData.
func (t Target) SystemPath(linux, macOS, windows string) string {
	path := cmp.Or(map[string]string{"darwin": macOS, "windows": os.ExpandEnv(windows)}[t.OS], linux)
	return filepath.Join(t.System, path)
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

// InProject reports whether the hooks are in the project's own files.
func (t Target) InProject() bool { return t.Scope == Personal || t.Scope == Shared }

// Within reports whether Root is the folder or lies below it.
func (t Target) Within(folder string) bool {
	_, inside := project.Name(project.Resolve(folder), t.Root, t.Root)
	return inside
}

// HookArguments returns the arguments with which an installed hook runs Program.
func (t Target) HookArguments(client, event string) []string {
	return []string{"hook", "--agent", client, "--event", event, "--from", string(t.Scope)}
}

// UsesPinned reports whether the hooks look for the project's own copy before they look on PATH.
func (t Target) UsesPinned() bool { return t.Pinned && t.Scope == Shared }

// Failure is the reason for refusing a tool call when Program gives no answer.
func (t Target) Failure() string {
	if t.UsesPinned() {
		return "This project checks tool calls with gatepost, which is missing or failed. " +
			"Ask the person to install the npm packages of the project and run npx gatepost doctor."
	}
	if t.Scope == Shared {
		return "This project checks tool calls with gatepost, which is missing or failed. " +
			"Ask the person to install it on PATH (in a clone of its source: go install ./cmd/...) " +
			"and run gatepost doctor."
	}
	return "gatepost is missing or failed, so this call was stopped. " +
		"Ask the person to install it again and run gatepost init, or to remove its hooks."
}

// Generated heads a file that is wholly gatepost's, where the format has comments.
const Generated = "Written by gatepost init, which replaces this file. Remove it with gatepost init --undo."

// CloudScript is the project's script that installs gatepost for agents in the cloud.
const CloudScript = ".gatepost/install.sh"

// CanarySession is the session that a canary claims to be part of.
const CanarySession = "gatepost-canary"

// File is one file of an installation. With Content it is wholly gatepost's.
// Otherwise it is the client's JSON, into which Settings and Hooks are merged.
type File struct {
	Path    string
	Content []byte
	// Executable is set for a script.
	Executable bool
	Settings   []Setting
	Hooks      []Hook
	// Rejects lists what makes the client ignore the whole file.
	Rejects []jsonedit.Extension
	// Gate is the command line that the file makes the client run before a tool.
	Gate []string
}

// Setting is a value that a client's JSON must have.
type Setting struct {
	Keys  []string
	Value any
	// Listed asks for Value to be in the list at Keys, if that list has any items.
	Listed bool
	// Common is set for a value that others rely on too, and that is never removed.
	Common bool
}

// Hook is gatepost's item in the list at hooks.<Event>.
type Hook struct {
	Event string
	Item  Object
}

// Problem is a reason why installed hooks may not run.
type Problem struct {
	Text, Fix string
	// Doubt says that the hooks may well run, but that this could not be shown.
	Doubt bool
}
