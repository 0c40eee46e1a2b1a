// Package inline reads programs in Python, JavaScript, Ruby, Perl, PHP,
// Go and awk, and tells a [Host] of the commands, files, requests and variables
// that their calls reach.
//
// It is one forgiving reader for all of them, not a parser of any: it follows
// names, strings and well-known library calls, and passes over what it does not
// understand. Text in strings and comments is never taken for a call. Values
// that it cannot work out are unknown parts, as in package shell.
package inline

import "github.com/gatepost/gatepost/internal/gate/facts/place"

// Language is a family of syntax. Any other value is read like Ruby.
type Language string

// The languages.
const (
	Python     Language = "python"
	JavaScript Language = "node"
	Ruby       Language = "ruby"
	Perl       Language = "perl"
	PHP        Language = "php"
	Go         Language = "go"
	Awk        Language = "awk"
)

// Host is told what a program does. Its strings may have unknown parts.
type Host interface {
	// Variable returns a variable's value; * is the whole environment.
	Variable(name string) string
	// Nest does work one level deeper, unless a limit was passed.
	Nest(work func())
	// Spend accounts for bytes of work, and reports whether more may be done.
	Spend(bytes int) bool

	Chdir(dir string)
	// Shell and Exec start shell text and a program, in dir unless that is "".
	Shell(code, dir string)
	Exec(words []string, dir string)
	Touch(name string, access place.Access, recursive bool)
	// Write is told of text that is added to a file, or that replaces its content.
	Write(name, text string, added bool)
	Request(Request)
	Print(text string)
	// Eval is told of code that is run but not known.
	Eval(code string)
	// Import is told of each module that the program loads.
	Import(module string)
	// IsEstablished reports whether the program is an established part of the
	// project, whose functions run only if it refers to them.
	IsEstablished() bool
}

// Request is a network request.
type Request struct {
	Method, URL, Headers, Body string
	HasBody                    bool
}

// Program is code, and how it is started.
type Program struct {
	Language Language
	Code     string
	// File is the path of the script, or "" for code on a command line.
	File string
	// Args holds the arguments after the code.
	Args []string
	// PrintsResult is set if the value of the last expression is printed.
	PrintsResult bool
	// Unknown is the unknown part that stands for any value that cannot be worked out.
	Unknown string
}

// Scan tells the host what the program does.
func Scan(program Program, host Host) {
	r := &reader{run: &run{
		Program: program, host: host, names: map[string]value{}, functions: map[string]*function{},
		mentions: map[string]int{},
	}}
	last := r.source(program.Code)
	if program.Language == Go {
		r.mentions["main"]++
	}
	if program.PrintsResult {
		host.Print(r.flatten(last))
	}
	// A function that was not seen to be called may still be. Those that nothing
	// refers to come first, since they may call the others with known arguments.
	for _, referred := range []bool{false, true} {
		for i := 0; i < len(r.defined); i++ {
			if f := r.defined[i]; f.results == nil && referred == (r.mentions[f.name] > 1) &&
				(referred || !host.IsEstablished()) {
				r.invoke(f, nil)
			}
		}
	}
}

// run is the state that all parts of one program share.
type run struct {
	Program
	host      Host
	names     map[string]value
	functions map[string]*function
	defined   []*function
	// mentions counts how often each name is written.
	mentions map[string]int
	// changes counts the assignments to names that all functions see.
	changes int
	// subject is the collection whose elements the next callback receives.
	subject value
	// result is what the running function returns.
	result value
}
