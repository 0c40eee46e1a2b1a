// Package shell holds what the readers of all shell languages share. A reader
// follows a script without running it, and tells a [Host] about every command
// that could run, with its words expanded.
//
// A reader knows its language and no programs: the host says what a command
// prints. What is not known until run time is an [Unknown] part of the text,
// never an empty string. All work is bounded by the limits of one [Session];
// past a limit, the rest is skipped and [Session.Exceeded] says so.
package shell

// Host knows the programs and files that a script reaches.
type Host interface {
	// Run is told of each simple command that is not a function. It writes what
	// the command prints to call.Out.
	Run(call Call)
	// ReadFrom is told of an input redirection, and returns the file's text.
	ReadFrom(dir, name string) string
	// WroteTo is told of an output redirection, after the commands under it.
	WroteTo(dir, name, text string, appended bool)
	// Enter returns the folder that cd reaches from dir.
	Enter(dir, name string) string
	// Look says what will be at a path when the script gets this far.
	Look(dir, name string) Presence
	// Unparsed is told of text that is not valid shell.
	Unparsed(err error)
}

// Presence is what lies at a path.
type Presence int

// The presences. Undecided is also for a path that cannot be looked at, or that an
// earlier command is seen to change.
const (
	Undecided Presence = iota
	// Absent does not rule out that an unknown program makes the path.
	Absent
	// RegularFile is certain.
	RegularFile
)

// Call is one simple command. Its strings may have unknown parts.
type Call struct {
	Words []string
	// Env holds the exported variables and the command's own assignments.
	Env     map[string]string
	Dir     string
	In, Out *Stream
	// Traced is set when the shell prints the command, after set -x.
	Traced bool
	// Shell is the shell that runs the command. It may be nil.
	Shell Shell
	// Step is the command's place in the code, and After holds those of the commands
	// that have succeeded if it runs, as in a && b. A shell may leave both unset.
	Step  Step
	After []Step
}

// Step stands for one simple command in some code. Steps can only be compared.
type Step any

// Shell is a running shell, to which a command can hand code.
type Shell interface {
	// Eval follows code in the shell, with the streams of the call, as eval does.
	// With a name, the code is that script file, as for source.
	Eval(call Call, host Host, name, code string)
}

// Start describes a new shell process.
type Start struct {
	Host Host
	Dir  string
	// Given holds the known variables of the machine, such as HOME.
	Given map[string]string
	// Env holds the variables that the command line exported.
	Env map[string]string
	// Name is $0. Args are $1 and so on; nil means that they are not known.
	Name string
	Args []string
	// Traced is set if the shell prints its commands from the start, as with bash -x.
	Traced bool
	// Script is set for a script file, as opposed to a command line.
	Script  bool
	In, Out *Stream
	// Parent, if set, passes its functions on to a shell of its own language.
	Parent Shell
}
