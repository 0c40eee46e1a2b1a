package redact

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/secret"
)

// literal matches the strings of most languages, PowerShell's here-strings among them.
var literal = lazy.Regexp(`(?s)@'.*?(?:\n'@|\z)|@".*?(?:\n"@|\z)|""".*?(?:"""|\z)|'''.*?(?:'''|\z)|` +
	`"(?:\\.|[^"])*(?:"|\z)|'(?:\\.|[^'])*(?:'|\z)|` + "`[^`]*`")

// pathLike matches the strings that say where code writes, and how.
var pathLike = lazy.Regexp(`^(?:.{0,5}|[\w~$:.\\/-]*(?:[\\/][\w.-]*|\.[a-z]\w{0,7})|content|path|message|node:\w+)$`)

// opensForWriting matches open(name, "w") and its like, Perl's open F, ">name", and awk's print > "name".
var opensForWriting = lazy.Regexp(`(?i)open\b[^;\n]*?['"](?:>|[wax][bt+]*\\?['"])|\bprintf?\b[^;\n]*>\s*\\?"`)

// withoutWrittenStrings leaves out the strings of a program that writes files, or
// of a request that carries one.
func withoutWrittenStrings(code string, place Place) string {
	writes := mentions(code, ".write", "writefile", "appendfile", "file_put_contents", "file=", `"content"`) ||
		mentions(code, "open", "print") && opensForWriting.Get().MatchString(code)
	if !writes {
		return code
	}
	return withoutStrings(code, place)
}

// withoutStrings leaves out the strings in code that are not paths.
func withoutStrings(code string, place Place) string {
	gap := Omitted
	if slices.ContainsFunc(strings.FieldsFunc(code, isSeparator), secret.IsFile) {
		gap = secret.Mask
	} else if place == Terminal {
		return code
	}
	return literal.Get().ReplaceAllStringFunc(code, func(quoted string) string {
		if pathLike.Get().MatchString(strings.Trim(quoted, "'\"`")) {
			return quoted
		}
		return "'" + gap + "'"
	})
}

func isSeparator(r rune) bool { return r <= ' ' || strings.ContainsRune(`'"(),;`, r) }

func mentions(code string, words ...string) bool {
	code = strings.ToLower(code)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(code, word) })
}

func hasCmdlet(command string) bool {
	return mentions(command, "set-content", "add-content", "out-file", "new-item", "tee-object", "::writeall",
		"::appendall")
}

var valueParameter = lazy.Regexp(`(?i)(-Value\s+)[^\s'"$(][^\s;|]*`)

// withoutCmdletContent leaves out what PowerShell writes to files.
func withoutCmdletContent(command string, place Place) string {
	if !hasCmdlet(command) && !startsWithString(command) {
		return command
	}
	if place > Terminal {
		command = valueParameter.Get().ReplaceAllString(command, "${1}"+Omitted)
	}
	return withoutStrings(command, place)
}

// startsWithString recognises PowerShell's "text" > file.
func startsWithString(command string) bool {
	return strings.IndexAny(command, `'"`) == 0 && strings.Contains(command, ">") ||
		mentions(command, "write-output") && strings.Contains(command, ">")
}

// unparsed handles a command line that is not Bash, or is cut short. Everything
// after the first line of a here-document is left out.
func unparsed(command string, place Place) string {
	if start := strings.Index(command, "<<"); start >= 0 && place > Terminal {
		if end := strings.IndexByte(command[start:], '\n'); end >= 0 {
			command = command[:start+end] + "\n" + Omitted
		}
	}
	if strings.ContainsAny(command, ">|") || strings.Contains(command, "sed -i") {
		command = withoutStrings(command, place)
	}
	return withoutWrittenStrings(withoutCmdletContent(command, place), place)
}
