// Package place turns the names in a command into absolute paths and says what
// kind of place each is. Paths have forward slashes on every system, and the
// logic for each system works on any other, so that all of it can be tested.
package place

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// Layout describes a machine. None of its folders need exist.
type Layout struct {
	// OS is a value of GOOS.
	OS         string
	Root, Home string
	Temp       []string
	// Added folders may start with ~, be relative to Root and have * as a part.
	Added []string
	// World holds the files.
	World world.World
}

// Map resolves and locates paths. It remembers what it saw on disk, so it
// serves one decision.
type Map struct {
	// Root and Home are the resolved folders of the layout.
	Root, Home string

	os string
	// windowsNames is set where backslashes, drives and shares are understood.
	windowsNames bool
	world        world.World
	roots        []root
	// temp holds the temporary folders as written. They and the worktrees join
	// roots, and widened is set, once a path outside the project is located.
	temp    []string
	widened bool
	// made holds what mktemp made outside the temporary folders.
	made    []string
	entries map[string]entry
}

// root is the top folder of a zone.
type root struct {
	zone Zone
	path string
}

// New returns the map of a machine.
func New(layout Layout) *Map {
	m := &Map{
		os: layout.OS, windowsNames: layout.OS == "windows", world: layout.World, temp: layout.Temp,
		entries: map[string]entry{},
	}
	m.Home = m.Resolve("/", layout.Home)
	m.Root = m.Resolve("/", layout.Root)
	// Of equal roots the first wins, so that the home folder is never in scope.
	m.roots = append(m.roots, root{Home, m.Home})
	if !m.Holds(m.Root, m.Home) && m.Root != "/" {
		m.roots = append(m.roots, root{Project, m.Root})
	}
	for _, dir := range layout.Added {
		m.addRoot(Added, m.Resolve(m.Root, m.ExpandHome(dir)))
	}
	if len(m.temp) > 0 && m.Holds(m.Root, m.Join("/", m.temp[0])) {
		m.widen()
	}
	return m
}

// widen adds the roots that only a path outside the project can lie in. Most
// events have no such path, and are spared the look at the disk.
func (m *Map) widen() {
	if m.widened {
		return
	}
	m.widened = true
	for _, dir := range m.temp {
		m.addRoot(Temp, m.Resolve("/", dir))
	}
	m.findWorktrees()
}

func (m *Map) addRoot(zone Zone, dir string) {
	if dir != "/" {
		m.roots = append(m.roots, root{zone, dir})
	}
}

// ExpandHome replaces a leading ~ with the home folder.
func (m *Map) ExpandHome(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") || m.windowsNames && strings.HasPrefix(name, `~\`) {
		return m.Home + name[1:]
	}
	return name
}

// Locate returns the zone of a resolved path, and its name there.
func (m *Map) Locate(file string) (Zone, string) {
	if shell.StartsUnknown(file) {
		return Unknown, file
	}
	for _, made := range m.made {
		if rest, ok := m.below(root{Temp, made}, file); ok {
			return Temp, path.Join(path.Base(made), rest)
		}
	}
	zone, name := m.innermost(file)
	if zone != Project && !m.widened {
		m.widen()
		zone, name = m.innermost(file)
	}
	switch {
	case zone != "":
		return zone, name
	case m.isDevice(file):
		return Device, file
	case m.isSystem(file):
		return System, file
	}
	return Other, file
}

func (m *Map) innermost(file string) (zone Zone, name string) {
	for _, r := range m.roots {
		rest, ok := m.below(r, file)
		if ok && (zone == "" || len(rest) < len(name)) {
			zone, name = r.zone, rest
		}
	}
	if name == "" {
		name = "."
	}
	return zone, name
}

// below returns the rest of a path that lies in a root.
func (m *Map) below(r root, file string) (rest string, ok bool) {
	rest = file
	for want := range strings.SplitSeq(r.path, "/") {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		if !m.same(want, part) && (r.zone != Added && r.zone != Temp || want != "*" || part == "") {
			return "", false
		}
	}
	return rest, true
}

// same compares two names as the usual file system of the machine does.
func (m *Map) same(a, b string) bool {
	return a == b || (m.os == "windows" || m.os == "darwin") && strings.EqualFold(a, b)
}

// Holds reports whether a path, which may have wildcards, is dir or above it.
func (m *Map) Holds(file, dir string) bool {
	if file == "/" {
		return true
	}
	for part := range strings.SplitSeq(file, "/") {
		var want string
		want, dir, _ = strings.Cut(dir, "/")
		if matched, _ := path.Match(part, want); !m.same(part, want) && (!matched || want == "" || part == "**") {
			return false
		}
	}
	return true
}

func (m *Map) isDevice(file string) bool {
	if strings.HasPrefix(file, "//./") {
		return true
	}
	name, ok := strings.CutPrefix(file, "/dev/")
	return ok && !IsStream(file) && !strings.HasPrefix(name, "shm/")
}

// IsStream reports whether a name stands for a stream or a source of bytes, so
// that reading or writing it touches no file.
func IsStream(file string) bool {
	name, ok := strings.CutPrefix(file, "/dev/")
	name, _, _ = strings.Cut(name, "/")
	return ok &&
		slices.Contains(
			[]string{"null", "zero", "full", "random", "urandom", "stdin", "stdout", "stderr", "tty", "fd", "pts"},
			name,
		) ||
		strings.HasPrefix(file, "/proc/self/fd/")
}

func (m *Map) isSystem(file string) bool {
	volume, rest := m.splitVolume(file)
	top, below, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/")
	if top == "" || strings.HasPrefix(volume, "//") {
		return !strings.HasPrefix(volume, "//")
	}
	is := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			matched, _ := path.Match(top, name)
			return matched || m.same(top, name) || volume != "" && strings.EqualFold(top, name)
		})
	}
	if is("home", "Users", "srv", "mnt", "media", "Volumes") {
		return below == ""
	}
	return is(
		"bin",
		"boot",
		"dev",
		"etc",
		"lib",
		"lib32",
		"lib64",
		"nix",
		"opt",
		"proc",
		"root",
		"run",
		"sbin",
		"snap",
		"sys",
		"usr",
		"var",
		"Applications",
		"Library",
		"System",
		"private",
		"Windows",
		"Program Files",
		"Program Files (x86)",
		"ProgramData",
	)
}

// HasWildcard reports whether a name is a pattern. A bracketed word at the start
// of a part, as in the routes of web frameworks, is taken to be a plain name.
func HasWildcard(name string) bool {
	if !strings.ContainsAny(name, "*?[") {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if strings.ContainsAny(part, "*?") {
			return true
		}
		before, after, _ := strings.Cut(part, "[")
		class, _, closed := strings.Cut(after, "]")
		if closed &&
			(before != "" || len(class) < 2 || len(class) == 3 && class[1] == '-' || strings.ContainsAny(class, "!^")) {
			return true
		}
	}
	return false
}
