package facts

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// touchFiles records what a program does to the files among its arguments.
func (c *call) touchFiles() {
	before := len(c.found.Paths)
	c.addWorktree()
	for _, arg := range c.args.Args {
		c.touchArgument(arg)
	}
	c.copy()
	if c.args.Name == "gzip" {
		c.compress()
	}
	c.search()
	c.gitFiles()
	c.followEscapes()
	if c.args.Is("here") && !slices.ContainsFunc(c.found.Paths[before:], func(p Path) bool {
		return p.Access == Write
	}) {
		c.workHere()
	}
}

// workHere records that a program changes its working folder, which is worth
// saying only outside the project.
func (c *call) workHere() {
	at := reach{dir: c.Dir, name: ".", command: c.index, keeps: true}
	file, local := c.resolve(at, Write)
	if zone, _ := c.places.Locate(file); local && zone != place.Project && zone != place.Unknown {
		c.change(at, Write)
	}
}

// change records an access that a dry run leaves out.
func (c *call) change(at reach, access Access) {
	if c.args.Is("dry") {
		access = List
	}
	c.touch(at, access)
}

func (c *call) touchArgument(arg usage.Arg) {
	at := c.at(arg.Value)
	if arg.Flag != "" {
		at.recursive = false
	}
	if arg.Value == "-" {
		return
	}
	switch arg.Role {
	case usage.Read, usage.Use, usage.Mention:
		c.touchInput(arg, at)
	case usage.Input, usage.Taskfile:
		c.touch(at, Use)
	case usage.List:
		if c.args.Is("patch") {
			c.touch(at, Read)
		} else {
			c.touch(at, List)
		}
	case usage.Write:
		c.touchOutput(at)
	case usage.Output:
		if looksLikePath(arg.Value) && !strings.Contains(arg.Value, "=") {
			c.change(at, Write)
		}
		if c.args.Is("empties") {
			c.empty(at)
		}
	case usage.Delete:
		c.change(at, Delete)
	case usage.Archive:
		if at.dir, at.recursive = c.startDir, false; c.args.Is("create") {
			c.change(at, Write)
		} else {
			c.touch(at, Use)
		}
	case usage.Data:
		if name, ok := attachedFile(arg.Value); ok && name != "-" {
			c.touch(c.at(name), Read)
		}
	}
}

// touchInput records a file that a program reads, unless its flags make it do
// more or less than that.
func (c *call) touchInput(arg usage.Arg, at reach) {
	if key, value, ok := strings.Cut(at.name, "="); ok && (arg.Role == usage.Mention || arg.Flag != "") &&
		!strings.Contains(key, "/") {
		at.name = value
	}
	if arg.Role == usage.Mention {
		for _, prefix := range [...]string{"@", "file://", "fileb://"} {
			at.name = strings.TrimPrefix(at.name, prefix)
		}
		if !c.mayBePath(at.name) {
			return
		}
	}
	if strings.HasPrefix(c.args.Name, "git.") && isRevisionPath(at.name) {
		_, at.name, _ = strings.Cut(at.name, ":")
	}
	isOperand := arg.Flag == ""
	switch {
	case isOperand && c.args.Is("inplace"):
		at.edits, at.text = true, strings.Join(c.args.Values(usage.Pattern, usage.Inline), "\n")
		c.change(at, Write)
		file, _ := c.resolve(at, Write)
		c.findCredentials(at.text, file, c.index)
	case isOperand && (c.args.Is("names") || c.args.Is("extract") || c.args.Name == "rg" && c.args.Has("--files")):
		c.touch(at, List)
	default:
		c.touch(at, Access(arg.Role))
	}
	if isOperand && c.args.Is("deletes") {
		c.change(at, Delete)
	}
}

func (c *call) touchOutput(at reach) {
	switch {
	case c.args.Name == "tee":
		c.expose(c.In.Text(), Written, c.index)
		c.write(at, c.In.Text(), c.args.Has("-a", "--append"))
	case c.args.Is("decodes"):
		c.write(at, c.output(), false)
	default:
		at.keeps = c.args.Is("keeps")
		c.change(at, Write)
	}
	if file, local := c.resolve(at, Write); local && c.name == "mkdir" {
		c.places.MakeDir(file)
	}
	if c.args.Is("mirrors") {
		at.recursive = true
		c.change(at, Delete)
	}
}

// empty records that a folder loses all that it holds but a repository.
func (c *call) empty(at reach) {
	const maxEntries = 200
	at.recursive = true
	dir, local := c.resolve(at, Delete)
	if !local || !c.asksState || !c.world.Look(dir+"/.git").Exists {
		c.change(at, Delete)
		return
	}
	entries, err := c.world.List(dir, maxEntries)
	if err != nil || len(entries) >= maxEntries {
		c.change(at, Delete)
		return
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			c.change(reach{dir: dir, name: entry.Name(), command: c.index, literal: true, recursive: true}, Delete)
		}
	}
}

func looksLikePath(word string) bool {
	return strings.ContainsAny(word, `/.\`) && !strings.ContainsAny(word, "\n{}|<>\"") && !strings.Contains(word, "://")
}

// mayBePath reports whether a word given to an unknown program is worth listing.
// Outside the project even a bare word may name something that matters.
func (c *call) mayBePath(word string) bool {
	if looksLikePath(word) {
		return !strings.Contains(word, " ") && !strings.HasSuffix(word, "...") || strings.HasPrefix(word, "/") ||
			c.places.Exists(c.places.Resolve(c.Dir, word))
	}
	return shell.Known(word) && !strings.ContainsAny(word, " \n:") &&
		(strings.HasPrefix(word, "id_") || !strings.HasPrefix(c.Dir, c.places.Root) && !c.isRemote())
}

// search records the folder and the file patterns of a recursive search.
func (c *call) search() {
	if c.args.Name != "grep" && c.args.Name != "rg" && c.args.Name != "git.grep" || !c.args.Is("recursive") {
		return
	}
	roots := c.args.Values(usage.Read)
	if len(roots) == 0 && (c.In.Kind == shell.Terminal || c.In.Kind == shell.Null || c.args.Name == "grep") {
		roots = []string{"."}
		c.touchInput(usage.Arg{Role: usage.Read, Value: "."}, c.at("."))
	}
	for _, glob := range c.args.Values(usage.Include) {
		for _, root := range roots {
			if !strings.HasPrefix(glob, "!") {
				c.touchInput(usage.Arg{Role: usage.Read}, c.at(root+"/**/"+strings.TrimPrefix(glob, "**/")))
			}
		}
	}
}
