// Package inline reads short programs in Python, JavaScript, Ruby, Perl, PHP
// and awk, and tells a [World] of the commands, files, requests and variables
// that their calls reach.
//
// It is one forgiving reader for all of them, not a parser of any: it follows
// names, strings and well-known library calls, and passes over what it does not
// understand. Text in strings and comments is never taken for a call. Values
// that it cannot work out are unknown parts, as in package shell.
package inline

// Language is a family of syntax. Any other value is read like Ruby.
type Language string

// The languages.
const (
	Python     Language = "python"
	JavaScript Language = "node"
	Ruby       Language = "ruby"
	Perl       Language = "perl"
	PHP        Language = "php"
	Awk        Language = "awk"
)

// Access is what a call does to a path.
type Access string

// The kinds of access.
const (
	Read   Access = "read"
	Write  Access = "write"
	Delete Access = "delete"
	Move   Access = "move"
)

// World is told what a program does. Its strings may have unknown parts.
type World interface {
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
	Touch(name string, access Access, recursive bool)
	Write(name, text string)
	Request(Request)
	Print(text string)
	// Eval is told of code that is run but not known.
	Eval(code string)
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
	// Args holds the arguments after the code.
	Args []string
	// PrintsResult is set if the value of the last expression is printed.
	PrintsResult bool
	// Unknown is the unknown part that stands for any value that cannot be worked out.
	Unknown string
}

// Scan tells the world what the program does.
func Scan(program Program, world World) {
	r := &reader{run: &run{Program: program, world: world, names: map[string]value{}, functions: map[string]*function{}}}
	last := r.source(program.Code)
	if program.PrintsResult {
		world.Print(r.flatten(last))
	}
	// A function that is never called by name may still be called somehow.
	for i := 0; i < len(r.defined); i++ {
		if f := r.defined[i]; !f.called {
			r.invoke(f, nil)
		}
	}
}

// run is the state that all parts of one program share.
type run struct {
	Program
	world     World
	names     map[string]value
	functions map[string]*function
	defined   []*function
	// subject is the collection whose elements the next callback receives.
	subject value
	// result is what the running function returns.
	result value
}
