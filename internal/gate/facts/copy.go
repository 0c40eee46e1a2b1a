package facts

import (
	"path"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// move is a file or folder that the command line moved.
type move struct{ from, to string }

// deleteMoved records that deleting a path deletes what was moved there.
func (f frame) deleteMoved(file string, at reach) {
	for _, m := range f.moved {
		if f.session.Spend(0, len(m.to)) && f.places.Holds(file, m.to) {
			f.addPath(m.from, true, at, Delete)
		}
	}
}

// compress records that gzip and its like put a packed file in place of each file.
func (c *call) compress() {
	ending, packs := map[string]string{"gzip": ".gz", "pigz": ".gz", "bzip2": ".bz2", "xz": ".xz"}[c.name]
	if !packs || c.args.Has("-c", "--stdout", "-k", "--keep", "-d", "--decompress") || c.args.Is("names") {
		return
	}
	for _, name := range c.args.Values(usage.Read) {
		if file, local := c.resolve(c.at(name), Move); local {
			c.touch(c.at(name), Move)
			c.touch(c.at(name+ending), Write)
			c.moved = append(c.moved, move{from: file, to: file + ending})
		}
	}
}

// copy records a copy, move, link or unpacking.
func (c *call) copy() {
	sources, target := c.args.Values(usage.Source), c.args.Value(usage.Target)
	switch {
	case c.args.Is("extract") && !c.args.Is("names") && !c.args.Is("lines"):
		c.change(reach{dir: c.Dir, name: path.Clean(target), command: c.index}, Write)
		return
	case c.args.Name == "install" && c.args.Is("create"):
		for _, dir := range append(sources, target) {
			c.change(c.at(dir), Write)
		}
		return
	case target == "" && c.args.Is("links"):
		target = "."
	case target == "":
		for _, source := range sources {
			c.touch(c.at(source), List)
		}
		return
	}
	for _, source := range sources {
		for _, destination := range c.destinations(source, target, len(sources) > 1) {
			c.transfer(c.at(source), destination)
		}
	}
}

// destinations returns where a source ends up. Where the target may or may not
// be a folder, both places count.
func (c *call) destinations(source, target string, several bool) []reach {
	at := c.at(target)
	file, local := c.resolve(at, Write)
	contentsOnly := strings.HasSuffix(source, "/.") || source == "." ||
		c.args.Name == "rsync" && strings.HasSuffix(source, "/") ||
		strings.HasPrefix(c.args.Name, "aws.") && !c.places.IsDir(file)
	if !local || c.args.Is("exact") || contentsOnly || place.IsStream(file) {
		return []reach{at}
	}
	inside := at
	inside.name = target + "/" + path.Base(source[strings.LastIndexByte(source, ':')+1:])
	switch {
	case several || strings.HasSuffix(target, "/") || c.args.Has("-t", "--target-directory") || c.places.IsDir(file):
		return []reach{inside}
	case c.places.Exists(file) || strings.Contains(path.Base(file)[1:], ".") || isEnvFile(file) || !shell.Known(file):
		return []reach{at}
	}
	return []reach{inside, at}
}

func (c *call) transfer(from, to reach) {
	file, local := c.resolve(to, Write)
	to.keeps, to.movedIn = c.args.Is("keeps"), c.args.Is("moves")
	if c.args.Is("links") {
		c.touch(from, List)
		to.name, to.keeps = c.places.ResolveParent(to.dir, to.name), !c.args.Has("-f", "--force")
		c.change(to, Write)
		if local && !c.args.Is("dry") {
			c.written[to.name] = c.content(from)
			c.places.Link(to.name, c.linkTarget(from.name))
		}
		return
	}
	if source, isLocal := c.resolve(from, Read); c.places.IsFile(source) || local && c.world.Look(file).Regular {
		to.recursive = false
	} else if local && to.recursive {
		c.places.MakeDir(file)
		if isLocal && c.world.Look(source).Dir {
			to.copyOf = source
		}
	}
	switch {
	case c.args.Is("moves") && file == "/dev/null":
		c.change(from, Delete)
	case c.args.Is("moves"):
		c.change(from, Move)
		if source, _ := c.resolve(from, Move); local && !c.args.Is("dry") {
			c.moved = append(c.moved, move{from: source, to: file})
			if link := c.world.Look(source).Target; link != "" {
				defer c.places.Link(file, link)
			}
		}
	default:
		c.change(from, Read)
	}
	if c.change(to, Write); file == "/dev/stdout" {
		c.print(c.content(from))
	} else if !c.args.Is("dry") {
		c.written[file] = c.content(from)
	}
	if to.recursive, to.copyOf = true, ""; c.args.Is("mirrors") {
		c.change(to, Delete)
	}
}

// linkTarget returns what a new link leads to. A hard link's source is taken
// from the working folder, and a symbolic link's from the link's own.
func (c *call) linkTarget(source string) string {
	if c.args.Has("-s", "--symbolic") && !c.args.Has("-r", "--relative") {
		return source
	}
	return c.places.Join(c.Dir, source)
}

func (c *call) dd() {
	text, target := c.In.Text(), ""
	for _, word := range c.Words[1:] {
		if name, ok := strings.CutPrefix(word, "if="); ok {
			c.touch(c.at(name), Read)
			text = c.content(c.at(name))
		} else if name, ok := strings.CutPrefix(word, "of="); ok {
			target = name
		}
	}
	if target == "" {
		c.print(text)
		return
	}
	c.expose(text, Written, c.index)
	c.write(c.at(target), text, false)
}
