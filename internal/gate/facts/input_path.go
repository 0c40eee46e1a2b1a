package facts

import "github.com/gatepost/gatepost/internal/gate/facts/place"

// Path is one file or folder, and what the action does to it.
type Path struct {
	// Path is absolute and clean, has forward slashes, and has its symbolic
	// links resolved. Wildcards stay in it, and the filters of find become
	// wildcards: find a -name '*.md' gives a/**/*.md. A last part that matches
	// everything is dropped, so ~/* is the home folder with wildcard set.
	Path string `json:"path"`
	// Name is the path relative to the root of its zone, "." for that root. In
	// the zones without a root it is the whole path.
	Name string `json:"name"`
	// Base is the last part of the path.
	Base string `json:"base"`
	// Zone is the kind of place that it lies in.
	Zone Zone `json:"zone"`
	// Access is what happens to it.
	Access Access `json:"access"`
	// Recursive is set when everything below it is affected too.
	Recursive bool `json:"recursive"`
	// Wildcard is set when it stands for all the files that match.
	Wildcard bool `json:"wildcard"`
	// Unknown is set when part of it is not known until run time. That part
	// keeps its spelling. If it comes first, the zone is unknown too.
	Unknown bool `json:"unknown"`
	// HoldsHome is set for the home folder and the folders above it.
	HoldsHome bool `json:"holds_home"`
	// HoldsProject is set for the project's root and the folders above it.
	HoldsProject bool `json:"holds_project"`
	// KeepsContent is set for a write that takes nothing away, such as an append
	// or a change of mode.
	KeepsContent bool `json:"keeps_content"`
	// Text is what a write puts there, as far as that is known.
	Text string `json:"text"`
	// Credential is the kind of a credential in the file that the action would
	// show or stage, such as a GitHub token, or "".
	Credential string `json:"credential"`
	// Repository is the root of the git repository that holds a path that is
	// written outside the project and the added folders, or "".
	Repository string `json:"repository"`
	// State is set for a path that is changed.
	State State `json:"state"`
	// Script names the script that reaches it, or is "".
	Script string `json:"script"`
	// ScriptInGit is set for a changed path in the zone unknown if git has that
	// script as it is.
	ScriptInGit bool `json:"script_in_git"`
	// Command is the index of the command that reaches it. It is -1 for a
	// redirection, which is the shell's doing, and for the other tools.
	Command int `json:"command"`
}

// State says of a path that is changed what is there now, and what could bring
// it back. For a folder or a wildcard it is about all the files.
type State struct {
	// Known is set when the disk and git were asked, and no earlier command on
	// the line may change their answer. Otherwise Rebuildable goes by the name,
	// and the other fields tell only as much as was found.
	Known bool `json:"known"`
	// Exists is set when something is there.
	Exists bool `json:"exists"`
	// InGit is set when git has every file as it is now.
	InGit bool `json:"in_git"`
	// Rebuildable is set when every file is output that a tool makes again.
	Rebuildable bool `json:"rebuildable"`
	// MadeByRun is set when every file came into being during the run.
	MadeByRun bool `json:"made_by_run"`
	// Unsaved names the first few files that none of these could bring back.
	Unsaved []string `json:"unsaved"`
	// NoCopy says why no copy can be kept of an unsaved file that is overwritten:
	// secret or size. It is "" otherwise.
	NoCopy string `json:"no_copy"`
}

// Access is what an action does to a path.
type Access = place.Access

// Short names for the kinds of access.
const (
	Read    = place.Read
	Write   = place.Write
	Delete  = place.Delete
	Move    = place.Move
	List    = place.List
	Use     = place.Use
	Mention = place.Mention
)

// Zone is a kind of place.
type Zone = place.Zone

// Short names for the zones.
const (
	InProject  = place.Project
	InWorktree = place.Worktree
	InAdded    = place.Added
	InTemp     = place.Temp
	InHome     = place.Home
	InSystem   = place.System
	InDevice   = place.Device
	InOther    = place.Other
	InRemote   = place.Remote
	InUnknown  = place.Unknown
)
