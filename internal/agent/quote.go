package agent

import "strings"

// ShellQuote returns text as one word of a POSIX shell, whatever it holds.
func ShellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
