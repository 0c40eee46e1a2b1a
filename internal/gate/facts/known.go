package facts

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// knownOutput returns the output of the programs that scripts compute with.
func (c *call) knownOutput() (string, bool) {
	operands := c.args.Operands
	each := func(convert func(string) string) (string, bool) {
		var lines strings.Builder
		for _, operand := range operands {
			lines.WriteString(convert(operand) + "\n")
		}
		return lines.String(), len(operands) > 0
	}
	switch c.name {
	case "echo", "printf":
		return c.echo(), true
	case "pwd":
		return c.Dir + "\n", true
	case "whoami":
		return c.variable("USER") + "\n", true
	case "which", "command":
		return each(func(name string) string { return name })
	case "realpath", "readlink":
		return each(func(name string) string { return c.places.Resolve(c.Dir, name) })
	case "dirname":
		return each(c.parent)
	case "basename":
		if len(operands) == 2 {
			return strings.TrimSuffix(c.base(operands[0]), operands[1]) + "\n", true
		}
		return each(c.base)
	case "mktemp":
		return c.makeTemp() + "\n", true
	case "git":
		zone, _ := c.places.Locate(c.Dir)
		return c.places.Root + "\n", c.args.Has("--show-toplevel") && zone == place.Project
	case "printenv", "declare", "typeset":
		if len(operands) > 0 && (c.name == "printenv" || c.args.Has("-p")) {
			return each(c.variable)
		}
	}
	return c.variable(shell.Everything), c.dumpsEnvironment()
}

func (c *call) dumpsEnvironment() bool {
	switch c.name {
	case "env", "printenv":
		return !c.args.Has("-i") && !c.asksOnly()
	case "ps":
		return c.args.Has("-E") || len(c.Words) > 1 && strings.Trim(c.Words[1], "aeuxwfS") == "" &&
			strings.Contains(c.Words[1], "e")
	case "set":
		return len(c.Words) == 1
	case "export", "declare", "typeset":
		return len(c.args.Operands) == 0 && !c.args.Has("-f", "-F")
	}
	return false
}

func (c *call) echo() string {
	words := c.Words[1:]
	if c.name == "printf" {
		if len(words) > 0 && words[0] == "--" {
			words = words[1:]
		}
		if len(words) == 0 || words[0] == "-v" {
			return ""
		}
		return bash.Printf(&c.session, words[0], words[1:])
	}
	flags := ""
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		flags, words = flags+words[0], words[1:]
	}
	text := strings.Join(words, " ")
	if strings.Contains(flags, "e") {
		text = bash.Printf(&c.session, "%b", []string{text})
	}
	if strings.Contains(flags, "n") {
		return text
	}
	return text + "\n"
}

// parent is dirname, for which an unknown part may hold any number of folders.
func (c *call) parent(name string) string {
	if shell.StartsUnknown(name) && !strings.Contains(name, "/") {
		return c.session.Derive("$(dirname)", name)
	}
	return path.Dir(strings.TrimSuffix(name, "/"))
}

// base is basename, whose result never leads out of a folder.
func (c *call) base(name string) string {
	if name = path.Base(name); !shell.StartsUnknown(name) {
		return name
	}
	part := c.session.Sources(name)
	part.Relative = true
	return c.produce(part)
}

// makeTemp returns a name like the one that mktemp would make.
func (c *call) makeTemp() string {
	dir, template := c.Dir, "tmp.XXXXXX"
	if len(c.args.Operands) > 0 {
		template = c.args.Operands[0]
	}
	if c.args.Value(usage.Dir) == "" && (len(c.args.Operands) == 0 || c.args.Has("-t", "--tmpdir")) {
		dir = cmp.Or(c.Env["TMPDIR"], c.given["TMPDIR"])
	}
	if c.args.Has("-t") {
		template = "./" + template
	}
	name := c.Enter(dir, template+strconv.Itoa(len(c.found.Paths)))
	c.touch(c.at(name), Write)
	if file, local := c.resolve(c.at(name), Write); local {
		c.places.MakeTemp(file, c.args.Has("-d", "--directory"))
	}
	return name
}

// listedFiles returns patterns for the names that a program lists, or nil.
func (c *call) listedFiles() []string {
	roots, below := c.args.Values(usage.List, usage.Read), "/**/"
	switch name := c.args.Name; {
	case name == "ls" && !c.args.Has("-l"):
		if len(roots) > 0 && (c.args.Has("-d") || place.HasWildcard(roots[0])) {
			return roots
		}
		if len(roots) == 0 {
			return []string{"*"}
		}
		return []string{c.produce(shell.Unknown{Relative: true, Many: true})}
	case c.name == "git" && c.args.Has("--porcelain", "--name-status"):
		return []string{c.produce(shell.Unknown{Relative: true, Many: true})}
	case name == "git.ls-files" || strings.HasPrefix(name, "git.") && c.args.Has("--name-only", "-l"):
		return []string{"." + below + c.result()}
	case name != "grep" && name != "rg" || !c.args.Is("names") && !c.args.Has("--files"):
		return nil
	case !c.args.Is("recursive"):
		return roots
	case len(roots) == 0:
		roots = []string{"."}
	}
	for i, root := range roots {
		roots[i] = root + below + c.result()
	}
	return roots
}
