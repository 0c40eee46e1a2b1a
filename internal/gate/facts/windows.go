package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/gate/facts/inline"
)

// otherDialect follows the shells and programs of Windows. A program is followed as
// the POSIX command that does the same, so that one policy covers both.
func (c *call) otherDialect() {
	switch languageOfProgram(c.name) {
	case powerShellLanguage:
		c.powerShell()
		return
	case batchLanguage:
		c.cmd()
		return
	}
	if c.name == "wsl" {
		c.wsl()
		return
	}
	c.places.AcceptWindowsNames()
	if last := c.Words[len(c.Words)-1]; c.name == "wslpath" || c.name == "cygpath" {
		c.print(fspath.Slashed(last) + "\n") // Every spelling of a path leads to the same file.
		return
	}
	args := readSwitches(c.Words[1:], c.name == "certutil" || c.name == "taskkill")
	commands := args.asPOSIX(c.name)
	if len(commands) == 0 || args.has("?") {
		c.print(c.output())
		return
	}
	for _, words := range commands {
		c.start(words, c.In)
	}
}

// switches holds the arguments of a Windows program.
type switches struct {
	// operands are the words before the first switch, and plain all that are no switch.
	operands, plain []string
	// given holds each switch, in lower case, with the words up to the next.
	given map[string][]string
}

func readSwitches(words []string, withDash bool) switches {
	s, last := switches{given: map[string][]string{}}, ""
	for _, word := range words {
		name, value, attached := strings.Cut(strings.TrimLeft(word, "/-"), ":")
		startsLikeSwitch := word != "" && (word[0] == '/' || withDash && word[0] == '-')
		if startsLikeSwitch && name != "" && !strings.ContainsAny(name, `/\.`) {
			if last = strings.ToLower(name); attached {
				s.given[last] = append(s.given[last], value)
			} else if s.given[last] == nil {
				s.given[last] = []string{}
			}
			continue
		}
		if s.plain = append(s.plain, word); last == "" {
			s.operands = append(s.operands, word)
		} else {
			s.given[last] = append(s.given[last], word)
		}
	}
	return s
}

func (s switches) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return s.given[name] != nil })
}

// with adds a flag to a command if one of some switches is given.
func (s switches) with(words []string, flag string, names ...string) []string {
	if s.has(names...) {
		return append(words, flag)
	}
	return words
}

// asPOSIX returns the commands that do to files, processes and the network what a
// program does.
func (s switches) asPOSIX(program string) [][]string {
	plain := s.plain
	switch {
	case program == "taskkill":
		return s.kills()
	case program == "forfiles":
		return s.forFiles()
	case program == "findstr":
		return [][]string{s.search()}
	case len(plain) == 0:
		return nil
	case program == "robocopy" && len(plain) > 1:
		return s.robocopy()
	case program == "xcopy":
		return [][]string{{"cp", "-r", fspath.Slashed(plain[0]), fspath.Slashed(append(plain, ".")[1])}}
	case program == "certutil" && s.has("urlcache", "verifyctl") && inline.IsURL(plain[0]):
		return [][]string{{"curl", "-o", append(plain, path.Base(plain[0]))[1], plain[0]}}
	case program == "certutil" && s.has("decode", "decodehex", "encode") && len(plain) > 1:
		return [][]string{s.with([]string{"base64", "-i", plain[0], "-o", plain[1]}, "-d", "decode", "decodehex")}
	case program == "bitsadmin":
		if at := slices.IndexFunc(plain[:len(plain)-1], inline.IsURL); at >= 0 && s.has("upload") {
			return [][]string{{"curl", "-T", plain[at+1], plain[at]}}
		} else if at >= 0 {
			return [][]string{{"curl", "-o", plain[at+1], plain[at]}}
		}
	case program == "icacls" && s.has("grant", "deny", "remove", "reset", "setowner", "inheritance", "restore"):
		return [][]string{append(s.with([]string{"chmod"}, "-R", "t"), "u+w", plain[0])}
	case program == "takeown":
		return [][]string{append(s.with([]string{"chown"}, "-R", "r"), "owner", plain[0])}
	case program == "attrib" && strings.IndexAny(plain[0], "+-") == 0:
		return [][]string{append(s.with([]string{"chmod"}, "-R", "s"), "u+w", plain[len(plain)-1])}
	}
	return nil
}

func (s switches) robocopy() (commands [][]string) {
	words := s.with(s.with([]string{"rsync", "-a"}, "--delete", "mir", "purge"), "--dry-run", "l")
	words = slices.Clip(s.with(words, "--remove-source-files", "mov", "move"))
	from, to, names := fspath.Slashed(s.plain[0]), fspath.Slashed(s.plain[1]), []string{""}
	if len(s.operands) > 2 {
		names = s.operands[2:]
	}
	for _, name := range names {
		commands = append(commands, append(words, strings.TrimSuffix(from, "/")+"/"+name, to))
	}
	return commands
}

func (s switches) forFiles() [][]string {
	first := func(name, otherwise string) string { return append(s.given[name], otherwise)[0] }
	pattern := first("p", ".") + "/"
	if s.has("s") {
		pattern += "**/"
	}
	pattern = `"` + pattern + first("m", "*") + `"`
	command := strings.NewReplacer("@path", pattern, "@file", pattern, "@relpath", pattern).
		Replace(strings.ToLower(first("c", "")))
	return [][]string{{"cmd", "/c", strings.TrimPrefix(command, "cmd /c ")}}
}

func (s switches) kills() (commands [][]string) {
	names := s.given["im"]
	for _, filter := range s.given["fi"] {
		switch words := strings.Fields(strings.ToLower(filter)); {
		case len(words) > 2 && words[1] == "eq" && (words[0] == "windowtitle" || words[0] == "pid"):
			return nil
		case len(words) > 2 && words[1] == "eq" && words[0] == "imagename":
			names = append(names, words[2])
		case len(s.given["im"]) == 0:
			names = append(names, "*")
		}
	}
	for _, name := range names {
		program := strings.TrimSuffix(strings.ToLower(strings.Trim(name, "*")), ".exe")
		commands = append(commands, []string{"pkill", program})
	}
	for _, id := range s.given["pid"] {
		commands = append(commands, []string{"kill", id})
	}
	return commands
}

func (s switches) search() []string {
	words, names := s.with(s.with(s.with([]string{"grep"}, "-i", "i"), "-v", "v"), "-l", "m"), s.plain
	if literal := s.given["c"]; len(literal) > 0 {
		words = append(words, "-e", literal[0])
	} else if len(names) > 0 {
		for pattern := range strings.FieldsSeq(names[0]) {
			words = append(words, "-e", pattern)
		}
		names = names[1:]
	}
	if !s.has("s") {
		return append(words, names...)
	}
	for _, name := range names {
		dir, pattern := path.Split(fspath.Slashed(name))
		words = append(words, "-r", "--include="+pattern, dir+".")
	}
	return words
}
