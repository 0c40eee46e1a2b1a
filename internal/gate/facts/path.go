package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// maxMatches bounds the existing files that are listed beside a wildcard.
const maxMatches = 32

// reach is a path as an action names it.
type reach struct {
	dir, name string
	command   int
	recursive bool
	// literal is set where * and ? are ordinary characters.
	literal bool
	// remote is set for a name such as host:path.
	remote bool
	// For a write: keeps is set if it takes nothing away, and edits if it changes
	// only part of the file. text is what it puts there.
	keeps, edits bool
	text         string
	// copyOf is the folder that is copied here, and movedIn is set for a move.
	copyOf  string
	movedIn bool
}

// pathKey tells paths apart.
type pathKey struct {
	file, text, script string
	access             Access
	command            int
	recursive, keeps   bool
}

// at returns a name as the call reaches it.
func (c *call) at(name string) reach {
	return reach{
		dir:       c.Dir,
		name:      name,
		command:   c.index,
		recursive: c.args.Is("recursive"),
		remote:    c.args.Is("remote") && isRemoteName(name),
	}
}

// isRemoteName recognises host:path and scheme://path, but not C:/path.
func isRemoteName(name string) bool {
	before, _, ok := strings.Cut(name, ":")
	return ok && (len(before) > 1 || before == "") && !strings.Contains(before, "/")
}

// resolve returns the path that a name stands for, and whether it is on this
// machine.
func (f frame) resolve(at reach, access Access) (file string, local bool) {
	if at.name = f.anchored(at.name); at.remote {
		return at.name, false
	}
	if f.isRemote() {
		file = f.Enter(at.dir, at.name)
		for _, m := range f.mounts {
			if rest, ok := strings.CutPrefix(file+"/", m.inside+"/"); ok {
				return f.places.Resolve(m.outside, rest), true
			}
		}
		return file, false
	}
	if access == Delete || access == Move {
		return f.places.ResolveParent(at.dir, at.name), true
	}
	return f.places.Resolve(at.dir, at.name), true
}

// touch records an access to a path.
func (f frame) touch(at reach, access Access) {
	part, ok := f.session.Sole(at.name)
	if isPipe := ok && part.Pipe != nil; at.name == "" || isPipe || !f.session.Spend(1, len(at.dir)) {
		return
	}
	file, local := f.resolve(at, access)
	if access != Delete && (place.IsStream(file) || f.isDefaulted(file)) {
		return
	}
	f.addPath(file, local, at, access)
	if !local || access == List {
		return
	}
	if access == Delete {
		f.deleteMoved(file, at)
	}
	// A link's own name can matter too: .env stays .env wherever it leads.
	if written := f.Enter(at.dir, at.name); written != file && !f.isRemote() && !strings.Contains(at.name, "..") {
		if zone, name := f.places.Locate(written); zone == place.Project ||
			zone == place.Home && strings.HasPrefix(name, ".") {
			f.addPath(written, true, at, access)
		}
	}
	if !at.literal && access != Use && place.HasWildcard(file) {
		for _, match := range f.places.Glob(file, maxMatches) {
			one := at
			one.dir, one.name, one.literal = "/", match, true
			f.touch(one, access)
		}
	}
}

func (f frame) addPath(file string, local bool, at reach, access Access) {
	found := Path{
		Zone:         InRemote,
		Access:       access,
		Recursive:    at.recursive,
		Unknown:      !shell.Known(file),
		Command:      at.command,
		KeepsContent: at.keeps && access == Write,
		Script:       f.script(),
		State:        State{Unsaved: []string{}},
	}
	if access == Write {
		found.Text = f.session.Spell(at.text)
	}
	whole := file
	if found.Wildcard = !at.literal && place.HasWildcard(strings.TrimPrefix(file, f.places.Root)); found.Wildcard {
		for matchesAll(path.Base(file), access) && strings.Contains(file, "/") {
			found.Recursive = found.Recursive || path.Base(file) == "**"
			if file = path.Dir(file); len(file) == len("C:") && file[1] == ':' {
				file += "/"
			}
		}
	}
	found.Wildcard = found.Wildcard || found.Unknown && f.session.Sources(file).Many
	name := file
	if local {
		found.Zone, name = f.places.Locate(file)
		found.Recursive = found.Recursive && (found.Wildcard || !f.places.IsFile(file))
		found.HoldsHome, found.HoldsProject = f.places.Holds(file, f.places.Home), f.places.Holds(file, f.places.Root)
	}
	found.Path, found.Name, found.Base = f.session.Spell(file), f.session.Spell(name), f.session.Spell(path.Base(file))
	key := pathKey{
		f.session.Spell(whole),
		found.Text,
		found.Script,
		access,
		at.command,
		found.Recursive,
		found.KeepsContent,
	}
	if index, seen := f.listed[key]; seen {
		f.reaches[index].earlier = f.now()
	} else if len(f.found.Paths) >= MaxPaths {
		f.session.Exceed(MaxPaths, "paths")
	} else {
		f.listed[key] = len(f.found.Paths)
		f.reaches = append(f.reaches, reached{reach: at, file: whole, earlier: f.now()})
		f.found.Paths = append(f.found.Paths, found)
	}
}

// matchesAll reports whether a part of a pattern stands for a whole folder.
func matchesAll(part string, access Access) bool {
	return strings.Trim(part, "*?") == "" && strings.Contains(part, "*") ||
		access == Delete && slices.Contains([]string{".*", ".[!.]*", ".[^.]*", ".??*", "..?*", "*.*"}, part)
}

// write records that text is written to a file, and remembers the text for the
// commands that come after.
func (f frame) write(at reach, text string, appended bool) {
	at.text, at.keeps = text, appended && !at.edits
	f.touch(at, Write)
	file, _ := f.resolve(at, Write)
	if place.IsStream(file) {
		return
	}
	f.findCredentials(text, file, at.command)
	if appended {
		text = f.content(at) + "\n" + text
	}
	if f.session.Spend(0, len(text)/2) {
		f.written[file] = text
	}
}

func (f frame) findCredentials(text, file string, command int) {
	// Scanning is several times dearer than copying.
	if !f.session.Spend(0, 4*len(text)) {
		return
	}
	for _, match := range secret.Find(f.session.Spell(text)) {
		credential := Credential{Kind: match.Kind, Path: f.session.Spell(file), Command: command}
		if f.first(credential) {
			f.found.Credentials = append(f.found.Credentials, credential)
		}
	}
}

// content returns a file's text: what the command line wrote there, or an unknown part.
func (f frame) content(at reach) string {
	if part, ok := f.session.Sole(at.name); ok && part.Pipe != nil {
		return part.Pipe.Text()
	}
	file, local := f.resolve(at, Read)
	if text, ok := f.written[file]; ok || file == "/dev/null" {
		return text
	}
	part := shell.Unknown{Spelling: "$(<" + f.session.Spell(path.Base(file)) + ")"}
	if local && !place.IsStream(file) {
		part.File = file
	}
	if matched, _ := path.Match("/proc/*/environ", file); matched {
		part.Variables = []string{shell.Everything}
	}
	return f.session.NewUnknown(part)
}
