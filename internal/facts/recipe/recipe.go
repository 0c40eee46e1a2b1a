// Package recipe reads makefiles, justfiles and Taskfiles, and returns the shell
// text that a target would run. Where a file chooses between alternatives, all
// of them are returned.
package recipe

import "strings"

// maxExpansion bounds the text that one run's variables expand to.
const maxExpansion = 4 << 20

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

// budget bounds the work of expanding variables.
type budget struct{ spent int }

func (b *budget) spend(bytes int) bool {
	b.spent += bytes + 64
	return b.spent <= maxExpansion
}
