package facts

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/facts/place"
	"github.com/gatepost/gatepost/internal/facts/usage"
	"github.com/gatepost/gatepost/internal/shell"
)

// print sends text to the command's output.
func (c *call) print(text string) {
	switch c.Out.Kind {
	case shell.Terminal:
		c.expose(text, Printed, c.index)
	case shell.File:
		c.expose(text, Written, c.index)
	}
	if c.session.Spend(0, len(text)/2) {
		c.Out.Write(text)
	}
}

// result returns a hole for what the command computes from the texts.
func (c *call) result(from ...string) string { return c.produce(c.session.Sources(from...)) }

// produce returns a hole as this command's output.
func (c *call) produce(hole shell.Hole) string {
	hole.Spelling = "$(" + c.session.Spell(c.name) + ")"
	if c.index != NoCommand {
		hole.Producers = append(slices.Clip(hole.Producers), c.index)
	}
	return c.session.Hole(hole)
}

// opaqueResult is a result that tells nothing of the variables in the input.
func (c *call) opaqueResult() string {
	relative := c.args.Is("plain") || c.args.Is("digest") || c.name == "git" && c.args.Has("--short", "--show-current", "--abbrev-ref")
	return c.produce(shell.Hole{Producers: c.session.Sources(c.In.Text()).Producers, Relative: relative})
}

// filtered is the result of a filter. Names in the working folder stay there,
// unless the filter's own words could lead out of it.
func (c *call) filtered(inputs, words []string) string {
	hole, input := c.session.Sources(slices.Concat(inputs, words)...), strings.Join(inputs, " ")
	leadsOut := func(word string) bool {
		return !shell.Known(word) || strings.Contains(word, "..") || strings.Contains(word, `"/`) || strings.Contains(word, "^") && strings.Count(word, "/") != 3
	}
	hole.Many = hole.Many || place.HasWildcard(input) && len(input) < maxDetail
	hole.Relative = !c.args.Is("decodes") && c.session.Relative(input) && !slices.ContainsFunc(c.Words[1:], leadsOut) && c.args.Name != "jq"
	return c.produce(hole)
}

// output returns what the command prints, as far as that can be known.
func (c *call) output() string {
	if text, ok := c.knownOutput(); ok {
		return text
	}
	if names := c.listedFiles(); names != nil {
		return strings.Join(names, "\n") + "\n"
	}
	if c.args.Is("decodes") {
		c.fetchers[c.index] = true
	}
	switch {
	case c.args.Is("quiet"):
		return ""
	case c.args.Is("digest") || c.keepsOnlyNames():
		return c.opaqueResult()
	case c.args.Is("filter"):
		return c.filtered(c.inputs(), c.filterWords())
	case c.args.Is("lines"):
		return c.someLines()
	}
	c.expose(c.In.Text(), Piped, c.index)
	return c.opaqueResult()
}

// inputs returns the texts that a filter reads.
func (c *call) inputs() []string {
	var texts []string
	for _, name := range c.args.Values(usage.Read) {
		if namesInput(name) {
			texts = append(texts, c.In.Text())
		} else {
			texts = append(texts, c.content(c.at(name)))
		}
	}
	if texts == nil {
		return []string{c.In.Text()}
	}
	return texts
}

// filterWords returns what a filter's own arguments put in its output.
func (c *call) filterWords() []string {
	words := c.args.Values(usage.Pattern)
	if c.args.Name == "jq" && len(words) > 0 {
		filter := strings.TrimPrefix(strings.Replace(words[0], "$ENV", "env", 1), "env")
		if name, ok := strings.CutPrefix(filter, "."); ok && filter != words[0] {
			return []string{c.variable(name)}
		} else if filter == "" {
			return []string{c.variable(shell.Everything)}
		}
	}
	if c.args.Name == "grep" || c.args.Name == "rg" {
		return nil
	}
	if c.args.Is("inplace") {
		c.expose(strings.Join(words, ""), Written, c.index)
		return nil
	}
	return words
}

// keepsOnlyNames recognises the usual ways to cut the values off NAME=value lines.
func (c *call) keepsOnlyNames() bool {
	options := c.args.Options
	switch c.args.Name {
	case "cut":
		return slices.Contains(options["-d"], "=") && slices.Equal(options["-f"], []string{"1"})
	case "sed":
		script := c.args.Value(usage.Pattern)
		return strings.HasPrefix(script, "s/=.*") && !strings.Contains(script, "&")
	case "awk":
		return slices.Contains(options["-F"], "=") && strings.HasSuffix(strings.ReplaceAll(c.args.Value(usage.Inline), " ", ""), "{print$1}")
	}
	return false
}

// someLines returns the output of a program that passes on lines of its input.
func (c *call) someLines() string {
	texts := c.inputs()
	for i, text := range texts {
		hole, unknown := c.session.Sole(text)
		switch {
		case !unknown:
		case slices.Contains(hole.Variables, shell.Everything) && c.selectedVariable() != "":
			texts[i] = c.result(c.variable(c.selectedVariable()))
		case c.args.Name != "cat" && c.args.Name != "tee":
			hole.File = ""
			texts[i] = c.produce(hole)
		case hole.File != "":
			hole.Producers = append(slices.Clip(hole.Producers), c.index)
			texts[i] = c.session.Hole(hole)
		}
	}
	return strings.Join(texts, "")
}

// selectedVariable returns NAME if the command is grep ^NAME=.
func (c *call) selectedVariable() string {
	patterns := c.args.Values(usage.Pattern)
	if len(patterns) != 1 || c.args.Has("-v", "--invert-match", "-A", "-B", "-C") {
		return ""
	}
	name, ok := strings.CutSuffix(strings.TrimPrefix(patterns[0], "^"), "=")
	if !ok || strings.ContainsAny(name, `.*[|\`) {
		return ""
	}
	return name
}

// variable returns the value that a program finds in its environment.
func (c *call) variable(name string) string {
	if !shell.Known(name) {
		return c.session.Derive("$" + c.session.Spell(name))
	}
	if value, ok := c.Env[name]; ok {
		return value
	}
	if name == "PWD" {
		return c.Dir
	}
	if value, ok := c.given[name]; ok && !c.isRemote() {
		return value
	}
	return c.session.Variable(name)
}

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
		return c.session.Printf(words[0], words[1:])
	}
	flags := ""
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		flags, words = flags+words[0], words[1:]
	}
	text := strings.Join(words, " ")
	if strings.Contains(flags, "e") {
		text = c.session.Printf("%b", []string{text})
	}
	if strings.Contains(flags, "n") {
		return text
	}
	return text + "\n"
}

// parent is dirname, for which a hole may hold any number of folders.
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
	hole := c.session.Sources(name)
	hole.Relative = true
	return c.produce(hole)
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
		return []string{c.produce(shell.Hole{Relative: true, Many: true})}
	case c.name == "git" && c.args.Has("--porcelain", "--name-status"):
		return []string{c.produce(shell.Hole{Relative: true, Many: true})}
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
