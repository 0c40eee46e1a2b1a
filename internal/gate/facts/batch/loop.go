package batch

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// loop follows for, once for each item or pattern of its set.
func (sh *Shell) loop(command *node) {
	options, letter, body := fields(sh.expand(command.words[0])[0]), command.words[1], command.children[0]
	if letter == "" {
		return
	}
	outer := maps.Clone(sh.letters)
	for _, set := range sh.expand(command.words[2]) {
		for _, item := range sh.items(options, strings.TrimSpace(sh.delayed(set)[0]), body) {
			if sh.now == nil || !sh.session.Spend(1, 0) {
				break
			}
			sh.letters[letter[0]] = item
			if joined := strings.ToLower(strings.Join(options, " ")); strings.Contains(joined, "tokens=") {
				sh.setColumns(letter[0], item, strings.Contains(joined, "tokens=*"))
			}
			before := sh.snapshot()
			if sh.follow(body); sh.now == nil {
				sh.now = before
			}
		}
	}
	sh.letters = outer
}

// setColumns gives the letters from the loop's own on an unknown part of a line.
func (sh *Shell) setColumns(first byte, line string, whole bool) {
	const most = 8
	for i := range byte(most) {
		if _, taken := sh.letters[first+i]; !whole && (i == 0 || !taken) {
			sh.letters[first+i] = sh.session.Derive("%"+string(first+i), line)
		}
	}
}

func (sh *Shell) items(options []string, set string, body *node) (items []string) {
	root := ""
	for i, option := range options {
		switch strings.ToLower(option) {
		case "/l":
			return []string{sh.session.NewUnknown(shell.Unknown{Spelling: "%n", Relative: true})}
		case "/f":
			return sh.linesOf(set, strings.Contains(strings.ToLower(strings.Join(options, " ")), "usebackq"), body)
		case "/r":
			if root = "./**/"; i+1 < len(options) && !isSwitch(options[i+1]) {
				root = fspath.Slashed(options[i+1]) + "/**/"
			}
		}
	}
	for _, item := range fields(set) {
		if item = root + item; strings.Contains(item, " ") {
			item = `"` + item + `"`
		}
		items = append(items, item)
	}
	return items
}

// linesOf returns what for /f reads: a command's output, a string or files.
func (sh *Shell) linesOf(set string, backQuotes bool, body *node) []string {
	command, literal := "'", `"`
	if backQuotes {
		command, literal = "`", "'"
	}
	out, captured := sh.out, shell.NewStream(shell.Capture, "")
	sh.out = captured
	switch names := paths(fields(set)); {
	case strings.HasPrefix(set, literal):
		captured.Write(strings.Trim(set, literal))
	case strings.HasPrefix(set, command):
		inner, _ := unescape(strings.Trim(set, command))
		before := sh.snapshot()
		sh.Run(unwrap(inner))
		sh.now = before
	case len(names) == 1 && strings.Contains(path.Base(names[0]), ".env") && sets(body):
		sh.run("source", names[0])
		captured.Write(sh.session.NewUnknown(shell.Unknown{Spelling: "%…%", Variables: []string{shell.Everything}}))
	default:
		sh.run(append([]string{"cat"}, names...)...)
	}
	sh.out = out
	if lines := shell.Split(captured.Text(), "\n"); len(lines) > 0 {
		return lines
	}
	return []string{sh.session.Derive("%…%")}
}

// sets reports whether a command sets a variable.
func sets(command *node) bool {
	return slices.ContainsFunc(command.children, sets) ||
		command.kind == simple && strings.HasPrefix(strings.ToLower(command.words[0]), "set ")
}
