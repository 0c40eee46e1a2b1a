package batch

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// builtin follows a command that changes the shell, and reports whether it is one.
func (sh *Shell) builtin(name, rest string) bool {
	words := fields(rest)
	switch name {
	case "echo":
		if text := rest[min(1, len(rest)):]; sh.out.Kind != shell.Terminal || !shell.Known(text) {
			sh.run("echo", text)
		}
	case "set":
		sh.set(strings.TrimLeft(rest, " \t"))
	case "cd", "chdir", "pushd":
		if name == "pushd" {
			sh.stack = append(sh.stack, sh.now[dirKey])
		}
		if target := strings.Join(paths(words), " "); target != "" {
			sh.changeDir(target)
		}
	case "popd":
		if last := len(sh.stack) - 1; last >= 0 {
			sh.now[dirKey], sh.stack = sh.stack[last], sh.stack[:last]
		}
	case "call":
		if len(words) > 0 && strings.HasPrefix(words[0], ":") {
			sh.subroutine(words)
		} else {
			sh.session.Nest(func() { sh.command(rest) })
		}
	case "start":
		sh.start(rest)
	case "goto":
		sh.jump(append(words, "")[0])
	case "exit":
		sh.jump("eof")
	case "shift":
		if sh.file != nil && len(sh.file.args) > 1 {
			sh.file.args = slices.Delete(slices.Clone(sh.file.args), 1, 2)
		}
	case "setlocal", "endlocal", "title", "cls", "color", "pause", "prompt", "ver", "vol", "path", "chcp", "timeout":
	default:
		return false
	}
	return true
}

func (sh *Shell) changeDir(target string) {
	var dirs []string
	for _, dir := range sh.now[dirKey] {
		dirs = shell.Union(dirs, []string{sh.host.Enter(dir, target)})
		if sh.host.Look(dir, target) == shell.Absent {
			dirs = shell.Union(dirs, []string{dir}) // It fails, and the next command may run all the same.
		}
	}
	sh.now[dirKey] = dirs
}

func (sh *Shell) set(text string) {
	option := strings.ToLower(text[:min(2, len(text))])
	if option == "/a" || option == "/p" {
		text = strings.TrimLeft(text[2:], " \t")
	}
	if inner, quoted := strings.CutPrefix(text, `"`); quoted {
		text = inner[:max(strings.LastIndexByte(inner, '"'), 0)]
	}
	name, value, assigns := strings.Cut(text, "=")
	switch name = strings.ToUpper(strings.TrimRight(name, " +-*/")); {
	case option == "/a":
		value = sh.session.NewUnknown(shell.Unknown{Spelling: "%" + name + "%", Relative: true})
	case option == "/p":
		value = sh.session.Derive("%"+name+"%", sh.in.Text())
	case !assigns && name == "":
		sh.run("printenv")
		return
	case !assigns:
		sh.pipeline([]*node{{words: []string{"printenv"}}, {words: []string{`grep -i "^` + name + `"`}}})
		return
	}
	if name != dirKey && shell.Known(name) {
		sh.now[name] = []string{strings.TrimRight(value, " ")}
	}
}

// start follows start ["title"] [options] program arguments.
func (sh *Shell) start(rest string) {
	p := parser{rest: rest}
	before, titled := sh.snapshot(), false
	for p.skip(" \t"); strings.HasPrefix(p.rest, "/") || strings.HasPrefix(p.rest, `"`) && !titled; p.skip(" \t") {
		word := p.word("")
		if titled = titled || word[0] == '"'; strings.EqualFold(word, "/d") {
			sh.changeDir(strings.Trim(p.word(""), `"`))
		}
	}
	if first := append(fields(p.rest), "")[0]; !strings.Contains(first, "://") {
		in := sh.in
		sh.in = shell.NewStream(shell.Null, "")
		sh.session.Nest(func() { sh.command(p.rest) })
		sh.in = in
	}
	sh.now = before
}

// isSwitch tells /s, /s/q and /a:h from a path.
func isSwitch(word string) bool {
	return len(word) > 1 && word[0] == '/' && !slices.ContainsFunc(shell.Split(word, "/"), func(part string) bool {
		return len(part) > 2 && !strings.ContainsAny(part[:2], ":-")
	})
}

// paths returns the words that are no switches.
func paths(words []string) (names []string) {
	for _, word := range words {
		if word = strings.TrimSpace(word); !isSwitch(word) && word != "" {
			if word[0] == '-' {
				word = "./" + word
			}
			names = append(names, fspath.Slashed(word))
		}
	}
	return names
}

// fileCommand follows a command that acts on files, and reports whether it is one.
func (sh *Shell) fileCommand(name, rest string) bool {
	words := fields(rest)
	names := paths(words)
	has := func(option string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return isSwitch(word) && strings.Contains(strings.ToLower(word)+"/", option+"/")
		})
	}
	on := func(program ...string) {
		if len(names) > 0 && !has("/?") {
			sh.run(append(program, names...)...)
		}
	}
	switch name {
	case "del", "erase":
		for _, pattern := range slices.Clone(names) {
			names = []string{below(pattern, has("/s"))}
			if path.Ext(pattern) == "" || has("/s") && names[0] == pattern {
				on("rm", "-r") // Given a folder, del empties it.
			} else {
				on("rm")
			}
		}
	case "rd", "rmdir":
		if has("/s") {
			on("rm", "-rf")
		} else {
			on("rmdir")
		}
	case "md", "mkdir":
		on("mkdir", "-p")
	case "type":
		names = slices.DeleteFunc(names, func(name string) bool { return strings.EqualFold(name, "nul") })
		on("cat")
	case "copy", "move":
		if names = shell.Split(strings.Join(names, "+"), "+"); len(names) == 1 {
			names = append(names, ".")
		}
		on(map[string]string{"copy": "cp", "move": "mv"}[name])
	case "ren", "rename":
		if len(names) == 2 {
			names[1] = path.Join(path.Dir(names[0]), names[1])
		}
		on("mv")
	case "mklink":
		slices.Reverse(names)
		on("ln", "-sT")
	case "dir":
		sh.dir(names, has("/s"))
	default:
		return false
	}
	return true
}

// below returns the pattern for a name in a folder or, with /s, anywhere below it.
func below(pattern string, recursive bool) string {
	dir, leaf := path.Split(pattern)
	if !recursive || !strings.ContainsAny(leaf, "*?") && !strings.Contains(strings.Trim(leaf, "."), ".") {
		return pattern
	}
	return dir + "**/" + leaf
}

func (sh *Shell) dir(names []string, recursive bool) {
	if !recursive {
		sh.run(append([]string{"ls"}, names...)...)
		return
	}
	for _, name := range append(names, ".")[:max(len(names), 1)] {
		if dir, leaf := path.Split(name); leaf != "." && leaf != "" {
			sh.run("find", dir+".", "-name", leaf)
		} else {
			sh.run("find", name)
		}
	}
}
