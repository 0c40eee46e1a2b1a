// Package checks is the contract between gatepost and a check plugin.
//
// A [Check] is a value. The runner calls it once with all files that match a
// rule. The check reads through its [Pass] and reports findings to it. A
// returned error means that the check broke; a finding means that a file is wrong.
package checks

import "context"

// Check describes one verification and holds its logic.
type Check struct {
	// Name is what gatepost.yaml calls the check, such as "links.internal".
	Name string
	// Doc is the check's section of the manual, in Markdown. Its first line
	// is a summary.
	Doc string
	// Options returns a pointer to a new struct of default options, into which
	// the rule's settings are decoded by their yaml tags. The struct may
	// implement [Validator], [Labeler], [Restricter], [DeletionWatcher] and [Dependent].
	// Nil means that there are no options.
	Options func() any

	// StartsProgram marks a check that runs what the project names. In hooks
	// it is held back until the person trusts the project.
	StartsProgram bool
	// Network marks a check that needs the network. It is skipped offline.
	Network bool
	// WholeSite marks a check whose findings depend on files beyond the ones
	// matched. It also runs, possibly with no Files, when a change touches or
	// deletes any file of the site.
	WholeSite bool
	// NoBaseline marks a check that is never run on the tree before a change,
	// so that all its errors count as new.
	NoBaseline bool

	// Run performs the check. It must return soon after ctx ends.
	Run func(ctx context.Context, pass *Pass) error
}

// Validator is implemented by options that can be wrong in ways that their
// types do not show. Validate is called when the configuration is read.
type Validator interface{ Validate() error }

// Labeler is implemented by options that name one use of a check, so that
// results can tell two uses apart.
type Labeler interface{ Label() string }

// Restricter is implemented by options that can loosen a check or let it reach
// further. Restricted returns the options that apply until the rule is trusted.
type Restricter interface{ Restricted() any }

// DeletionWatcher is implemented by options of a check that may have to run,
// possibly with no files, when a matching file was deleted.
type DeletionWatcher interface{ RunsOnDeletion() bool }

// Dependent is implemented by options of a check that judges files by another,
// such as a calendar. A change to that file has all matching files checked.
type Dependent interface{ DependsOn(name string) bool }
