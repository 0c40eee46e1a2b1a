package batch

import (
	"path"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/winargs"
)

// each returns what an expansion gives for the values of the variables that it
// looks at. Each value is in at least one result.
func (sh *Shell) each(in variables, expand func(value func(reference string) string) string) (results []string) {
	for round, rounds := 0, 1; round < rounds; round++ {
		result := expand(func(reference string) string {
			name, edit, _ := strings.Cut(reference, ":")
			values := sh.values(in, strings.ToUpper(name))
			rounds = max(rounds, len(values))
			return sh.edited(name, values[round%len(values)], edit)
		})
		results = shell.Union(results, []string{result})
	}
	return results
}

// edited applies what follows the colon in %NAME:old=new% or %NAME:~1,2%.
func (sh *Shell) edited(name, value, edit string) string {
	old, replacement, replaces := strings.Cut(edit, "=")
	switch lower := strings.ToLower(name); {
	case !sh.session.Spend(1, len(value)*(1+len(replacement))):
		return ""
	case lower == "date" || lower == "time" || lower == "errorlevel":
		return sh.session.NewUnknown(shell.Unknown{Spelling: "%" + name + "%", Relative: true})
	case edit == "":
		return value
	case edit[0] == '~' && shell.Known(value):
		return substring([]rune(value), edit[1:])
	case replaces && old != "" && old[0] != '*':
		return strings.ReplaceAll(value, old, replacement)
	}
	return sh.session.Derive("%"+name+":…%", value)
}

// substring takes a start and perhaps a length. Either counts from the end if negative.
func substring(value []rune, bounds string) string {
	within := func(number string) int {
		n, _ := strconv.Atoi(strings.TrimSpace(number))
		if n < 0 {
			n += len(value)
		}
		return min(max(n, 0), len(value))
	}
	start, length, limited := strings.Cut(bounds, ",")
	if value = value[within(start):]; limited {
		value = value[:within(length)]
	}
	return string(value)
}

// expand replaces the variables and arguments that are written with %.
func (sh *Shell) expand(text string) []string {
	if !strings.Contains(text, "%") {
		return []string{text}
	}
	return sh.each(sh.read, func(value func(string) string) string {
		var expanded strings.Builder
		for rest := text; sh.session.Spend(0, 1); {
			before, after, found := strings.Cut(rest, "%")
			if expanded.WriteString(before); !found {
				break
			}
			var piece string
			piece, rest = sh.afterPercent(after, value)
			expanded.WriteString(piece)
		}
		return expanded.String()
	})
}

// afterPercent expands what follows one %.
func (sh *Shell) afterPercent(text string, value func(string) string) (piece, rest string) {
	if after, doubled := strings.CutPrefix(text, "%"); doubled {
		if piece, rest, ok := sh.modified(after, sh.letter); ok {
			return piece, rest
		}
		return "%", after
	}
	if sh.file != nil {
		if piece, rest, ok := sh.modified(text, sh.argument); ok {
			return piece, rest
		}
	}
	reference, rest, closed := strings.Cut(text, "%")
	name, _, _ := strings.Cut(reference, ":")
	if closed && winargs.IsName(name) && name[0] != '~' {
		return value(reference), rest
	}
	if piece, rest, ok := sh.modified(text, sh.letter); ok {
		return piece, rest
	}
	if sh.file != nil {
		return "", text // A batch file drops a lone percent sign.
	}
	return "%", text
}

func (sh *Shell) letter(c byte) (string, bool) {
	value, ok := sh.letters[c]
	return value, ok
}

func (sh *Shell) argument(c byte) (string, bool) {
	args := sh.file.args
	switch position := int(c) - '0'; {
	case c == '*':
		return winargs.Join(args[1:]), true
	case position < 0 || position > 9:
		return "", false
	case position < len(args):
		return winargs.Join(args[position : position+1]), true
	}
	return "", true
}

// modified reads a letter or digit that may have modifiers before it, as in ~dp0.
func (sh *Shell) modified(text string, find func(byte) (string, bool)) (piece, rest string, ok bool) {
	at := 0
	if strings.HasPrefix(text, "~") {
		at = min(len(text)-len(strings.TrimLeft(text[1:], "fdpnxsatzFDPNXSATZ")), len(text)-1)
	}
	for ; at >= 0 && at < len(text); at-- {
		if piece, ok = find(text[at]); ok && sh.session.Spend(0, len(piece)) {
			if at > 0 {
				piece = sh.partOf(strings.Trim(piece, `"`), strings.ToLower(text[1:at]))
			}
			return piece, text[at+1:], true
		}
	}
	return "", text, false
}

// partOf returns the parts of a path that modifiers such as dp or nx select.
func (sh *Shell) partOf(name, modifiers string) string {
	if modifiers == "" || name == "" {
		return name
	}
	whole := sh.host.Enter(sh.values(sh.read, dirKey)[0], name)
	dir, base := path.Split(whole)
	if !strings.ContainsAny(modifiers, "dpnx") {
		return whole
	}
	part := ""
	if strings.ContainsAny(modifiers, "dp") {
		part = strings.TrimSuffix(dir, "/") + `\`
	}
	if strings.Contains(modifiers, "n") {
		part += strings.TrimSuffix(base, path.Ext(base))
	}
	if strings.Contains(modifiers, "x") {
		part += path.Ext(base)
	}
	return part
}

// delayed replaces each !NAME!, as if delayed expansion were on.
func (sh *Shell) delayed(text string) []string {
	if !strings.Contains(text, "!") {
		return []string{text}
	}
	return sh.each(sh.now, func(value func(string) string) string { return winargs.Expand(text, '!', value) })
}
