// Package recipe reads makefiles, justfiles and Taskfiles, and returns the shell
// text that a target would run. Where a file chooses between alternatives, all
// of them are returned.
package recipe

import "strings"

// Step is shell text that a target runs in a shell of its own.
type Step struct {
	Target, Code string
}

// Run says what is asked of a file.
type Run struct {
	// Words holds the targets, with their arguments. None means the default.
	Words []string
	// Variables holds the variables that are set on the command line.
	Variables map[string]string
	// Dir is the working folder.
	Dir string
	// Environment returns the value of a variable that the file does not set.
	Environment func(name string) string
	// Output runs shell text and returns what it prints.
	Output func(code string) string
	// Unknown is the text that stands for a value that cannot be worked out.
	Unknown string
	// Spend accounts for bytes of work, and reports whether more may be done.
	Spend func(bytes int) bool
	// Exists reports whether a file is there and would not be remade regardless.
	Exists func(name string) bool
	// Include returns the text of another file, or "".
	Include func(name string) string
}

// lines returns a file's lines, with those that end in a backslash joined.
func lines(text string) []string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	return strings.Split(strings.ReplaceAll(text, "\\\n", " "), "\n")
}

// withoutPrefixes removes the marks that silence a line or ignore its failure.
func withoutPrefixes(line string) string { return strings.TrimLeft(line, "@-+ \t") }

// spend accounts for one step of expansion, so that none can go on for ever.
func (r *Run) spend(bytes int) bool { return r.Spend(bytes + 512) }
