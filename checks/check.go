// Package checks is the contract between gatepost and a check plugin.
//
// A [Check] is a value. The runner calls it once with all files that match a
// rule. The check reads through its [Pass] and reports findings to it. A
// returned error means that the check broke; a finding means that a file is wrong.
//
// File names are relative to the project and have forward slashes. They need not be UTF-8.
package checks

import (
	"context"
	"fmt"
)

// Check describes one verification and holds its logic. Only Name and Run are
// required. [Method] and [MethodWith] turn methods of the options into the
// functions that take options.
type Check struct {
	// Name is what gatepost.yaml calls the check, such as "links.internal".
	Name string
	// Doc is the check's section of the manual, in Markdown. Its first line
	// is a summary.
	Doc string
	// Run performs the check. It must return soon after ctx ends.
	Run func(ctx context.Context, pass *Pass) error

	// Options returns a pointer to a new struct of default options, into which
	// a rule's options are decoded by their yaml tags.
	Options func() any
	// Validate refuses wrong options when the configuration is read.
	Validate func(options any) error
	// Label names one use of the check, so that results can tell two uses apart.
	Label func(options any) string
	// Restrict returns the options that apply until the rule is trusted. A check
	// needs it if an option can loosen the check or let it reach further.
	Restrict func(options any) any

	// StartsProgram marks a check that runs what the project names. In hooks
	// it does not run until the person trusts the project.
	StartsProgram bool
	// Network marks a check that needs the network. It is skipped offline.
	Network bool
	// NoBaseline marks a check that is never run on the tree before a change,
	// so that all its errors count as new.
	NoBaseline bool

	// Defaults returns the rules under which the check runs in a project that has
	// none of its own. Like the next two it is called by hooks, and must be cheap.
	Defaults func(project *Tree) []Rule
	// AffectedBy is set by a check that reads beyond its matched files. It returns
	// a test for the files whose change is known to bear on the result, or nil if
	// in this project there are none. The quick answer after an edit runs the
	// check, possibly with no Files, when one of those changed. Every other answer
	// runs it on any change at all.
	AffectedBy func(options any, project *Tree) func(name string) bool
	// Folders returns the files and folders that the check reads even if git
	// ignores them or they are links, so that changes to them are noticed.
	Folders func(options any, project *Tree) []string
	// RecheckOn reports whether the check judges files by this one, such as a
	// calendar. A change to it has all matching files checked.
	RecheckOn func(options any, name string) bool
	// RunsOnDeletion reports whether the check must run, possibly with no Files,
	// when a matching file was deleted.
	RunsOnDeletion func(options any) bool

	// Settings returns the files, folders or globs that tell the check what to
	// accept, such as a linter's rules or a schema. A change to one
	// counts only once a person has approved it. The check reads them through
	// [Tree.ReadSetting] or [Tree.SettingsFS].
	Settings func(options any, project *Tree) []string
	// Policies returns the files and folders of the project's Rego that the check
	// evaluates. They count as settings, and their tests are run with the gates'.
	Policies func(options any) []string
	// PolicyData returns the YAML and JSON files, or folders of them, that those policies get as data.
	PolicyData func(options any) []string
	// ParsesConfig gives the tests of those policies conftest's parse_config functions.
	ParsesConfig bool
	// Recipe returns what the check's program runs from files that are otherwise free to
	// change, such as a package's test script. A change to that needs approval too.
	Recipe func(options any, tree *Tree) Recipe
	// Lost returns what the check found by itself before the tree's change and finds
	// no more, such as a site without its configuration. That needs approval too.
	Lost func(tree *Tree) []Loss
	// Comments returns the comments in a file that switch parts of the check off,
	// other than gatepost:ignore. The check obeys one only if [Tree.Honors] it.
	Comments func(name string, content []byte) []Comment

	// Publishes returns those of the pass's files that the change brings before
	// readers for the first time, such as a draft that is a draft no more. Their
	// faults are then new for every check. It is asked whether or not a rule uses
	// this check, with default options, before any fault is called older.
	Publishes func(ctx context.Context, pass *Pass) ([]string, error)
	// Explains is a prefix of [Finding.Key]. Where this check reports an error in
	// a file, other checks' errors with such a key in that file are not shown.
	Explains string
}

// Rule is a default rule of a check.
type Rule struct {
	// Match holds globs, as match.artifact does in gatepost.yaml.
	Match []string
	// AtStop leaves the check out of the quick answer after an edit.
	AtStop bool
}

// Recipe is what a program runs.
type Recipe struct {
	// Steps say what runs, in order. They are compared, and shown to the person.
	Steps []string
	// Files are those that were looked in, whether or not they exist.
	Files []string
}

// Loss is something that a change takes out of a check's sight.
type Loss struct {
	// File is the changed file that is to blame.
	File string
	// What names it for people, such as "the Hugo site in docs".
	What string
}

// Comment is a comment that switches something off.
type Comment struct {
	Line int
	// Text says what it switches off. A comment whose text is new needs approval.
	Text string
}

// Method adapts a method of a check's options to a field of [Check]:
//
//	Validate: checks.Method((*Options).validate),
func Method[T, R any](method func(*T) R) func(options any) R {
	return func(options any) R { return method(typed[T](options)) }
}

// MethodWith is like [Method] for a method that takes an argument.
func MethodWith[T, A, R any](method func(*T, A) R) func(options any, arg A) R {
	return func(options any, arg A) R { return method(typed[T](options), arg) }
}

// OptionsOf returns the options of a check whose Options function returns *T.
func OptionsOf[T any](pass *Pass) *T { return typed[T](pass.Options) }

func typed[T any](options any) *T {
	typed, ok := options.(*T)
	if !ok {
		panic(fmt.Sprintf("the options are %T, not %T", options, typed))
	}
	return typed
}
