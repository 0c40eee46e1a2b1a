package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// maxDetail bounds the text quoted in an [Unseen].
const maxDetail = 120

// frame is the setting in which commands run: what started them, and where. It
// is the [shell.Host] of the shells in that setting.
type frame struct {
	*finder
	wrappers        []string
	host, container string
	// mounts holds the folders of this machine that the container sees.
	mounts []mount
	// scripts names the scripts being followed, innermost last.
	scripts []string
	// envSources holds what the wrappers load into the environment.
	envSources []string
}

// mount is a folder of this machine, and its name in a container.
type mount struct{ outside, inside string }

func (f frame) isRemote() bool { return f.host != "" || f.container != "" }

// script names the script being followed, or is "" on the command line.
func (f frame) script() string {
	if len(f.scripts) == 0 {
		return ""
	}
	return f.scripts[len(f.scripts)-1]
}

// under returns the frame of the commands that a program starts.
func (f frame) under(wrapper string) frame {
	f.wrappers = append(slices.Clip(f.wrappers), wrapper)
	return f
}

// inScript returns the frame of a script's commands. It fails if the script is
// already being followed twice, or the scripts are too deep.
func (f frame) inScript(name string) (frame, bool) {
	if len(f.scripts) >= MaxScriptDepth {
		f.session.Exceed(MaxScriptDepth, "scripts that start one another")
		return f, false
	}
	if first := slices.Index(f.scripts, name); first >= 0 && slices.Contains(f.scripts[first+1:], name) {
		return f, false
	}
	f.scripts = append(slices.Clip(f.scripts), name)
	return f, true
}

// Run implements [shell.Host].
func (f frame) Run(command shell.Call) {
	f.session.Nest(func() {
		c := &call{frame: f, Call: command, index: NoCommand}
		f.started++
		started := f.started
		c.run()
		c.finish(f.started > started)
	})
}

// ReadFrom implements [shell.Host].
func (f frame) ReadFrom(dir, name string) string {
	at := reach{dir: dir, name: name, command: NoCommand}
	if address, ok := socketAddress(name); ok {
		f.request(request{method: "GET", url: address, command: NoCommand})
	} else {
		f.touch(at, Read)
	}
	return f.content(at)
}

// WroteTo implements [shell.Host].
func (f frame) WroteTo(dir, name, text string, appended bool) {
	if address, ok := socketAddress(name); ok {
		f.request(request{method: "POST", url: address, hasBody: text != "", body: text, command: NoCommand})
		return
	}
	f.write(reach{dir: dir, name: name, command: NoCommand}, text, appended)
}

// socketAddress reads the names by which Bash itself opens a connection.
func socketAddress(name string) (string, bool) {
	for _, scheme := range [...]string{"tcp", "udp"} {
		if rest, ok := strings.CutPrefix(name, "/dev/"+scheme+"/"); ok {
			return scheme + "://" + strings.Replace(rest, "/", ":", 1), true
		}
	}
	return "", false
}

// Enter implements [shell.Host].
func (f frame) Enter(dir, name string) string {
	if f.isRemote() && strings.HasPrefix(name, "~") {
		return path.Clean(name)
	}
	return f.places.Join(dir, f.anchored(name))
}

// Look implements [shell.Host].
func (f frame) Look(dir, name string) shell.Presence {
	if !f.asksState || f.isRemote() || !shell.Known(dir+name) || name == "" || place.HasWildcard(name) {
		return shell.Undecided
	}
	file, earlier := f.places.Resolve(dir, name), f.now()
	switch entry := f.world.Look(file); {
	case entry.Dir, len(f.changedEarlier(earlier, file, NoCommand)) > 0:
	case entry.Regular && !earlier.files &&
		!slices.ContainsFunc(f.found.Commands, func(c Command) bool { return !c.Described }):
		return shell.RegularFile
	case !entry.Exists && f.places.IsDir(f.places.Resolve("/", dir)) && !f.isBelowWrite(file):
		return shell.Absent
	}
	return shell.Undecided
}

// isBelowWrite reports whether the line has written to a folder that holds a path.
func (f frame) isBelowWrite(file string) bool {
	return slices.ContainsFunc(f.found.Paths, func(p Path) bool { return p.Access == Write && isWithin(file, p.Path) })
}

// isDefaulted reports whether text starts with ${NAME:-default}. As a program or
// a place to write, that is judged by its default alone.
func (f frame) isDefaulted(text string) bool {
	for part := range f.session.Unknowns(text) {
		return part.Defaulted && shell.StartsUnknown(text)
	}
	return false
}

// anchored ties a name that starts with an unknown part to the working folder, if it is
// known to stay there.
func (f frame) anchored(name string) string {
	if shell.StartsUnknown(name) && f.session.Relative(name) {
		return "./" + name
	}
	return name
}

// Unparsed implements [shell.Host].
func (f frame) Unparsed(err error) {
	detail := err.Error()
	if f.script() != "" {
		detail = f.script() + ":" + detail
	}
	f.unseen(Unparsed, detail, NoCommand, nil)
}

func (f frame) unseen(kind UnseenKind, detail string, command int, producers []int) {
	if detail = f.session.Spell(detail); len(detail) > maxDetail {
		detail = strings.ToValidUTF8(detail[:maxDetail], "") + "…"
	}
	if f.first([3]any{kind, detail, command}) {
		f.found.Unseen = append(f.found.Unseen, Unseen{Kind: kind, Detail: detail, Command: command,
			Producers: append([]int{}, producers...)})
	}
}

// expose records where the variables in some text go.
func (f frame) expose(text string, use Exposure, command int) {
	if use == InHeader || use == Piped && command != NoCommand && f.calls[command].takesLogin() {
		f.deliver(text, handedOver)
	} else {
		f.deliver(text, fullyShown)
	}
	for part := range f.session.Unknowns(text) {
		if f.isMadeUp(part) {
			continue
		}
		for _, name := range part.Variables {
			if variable := (Variable{Name: name, Use: use, Command: command}); f.first(variable) {
				f.found.Variables = append(f.found.Variables, variable)
			}
		}
	}
}
