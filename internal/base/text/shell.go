package text

import "strings"

// ShellQuote returns s as one word of a POSIX shell, whatever it holds.
func ShellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
