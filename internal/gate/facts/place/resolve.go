package place

import (
	"path"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

const (
	// maxLinks bounds the links followed in one path, as the kernel does.
	maxLinks = 40
	// maxLength is more than any system allows a path, so a longer one is not
	// looked for on disk.
	maxLength = 1 << 15
)

// Join makes a name absolute and clean without looking at the disk. A name that
// starts with an unknown part could be anywhere, and stays relative.
func (m *Map) Join(dir, name string) string {
	volume, rest := m.absolute(dir, name)
	return volume + clean(rest)
}

// clean is path.Clean, except that .. after an unknown start leaves it unknown.
func clean(name string) string {
	if !shell.StartsUnknown(name) {
		return path.Clean(name)
	}
	first, rest, _ := strings.Cut(name, "/")
	return strings.TrimSuffix(first+"/"+path.Clean(rest), "/.")
}

// absolute returns the volume of a name and its uncleaned path there.
func (m *Map) absolute(dir, name string) (volume, rest string) {
	if m.windowsNames {
		name = m.fromWindows(name)
	}
	if volume, rest = m.splitVolume(name); volume != "" {
		return volume, "/" + strings.TrimPrefix(rest, "/")
	}
	if shell.StartsUnknown(name) {
		return "", name
	}
	volume, rest = m.splitVolume(dir)
	if strings.HasPrefix(name, "/") {
		if m.os == "windows" && IsStream(name) || name == "/tmp" || strings.HasPrefix(name, "/tmp/") {
			return "", name // Git Bash has these of its own, on no drive.
		}
		return volume, name
	}
	return volume, rest + "/" + name
}

// Resolve makes a name absolute and follows its links as far as they exist.
func (m *Map) Resolve(dir, name string) string { return m.resolve(dir, name, true) }

// ResolveParent is [Map.Resolve] for an action on a link itself, such as
// removing it: the last part is followed only if a slash comes after it.
func (m *Map) ResolveParent(dir, name string) string { return m.resolve(dir, name, false) }

func (m *Map) resolve(dir, name string, last bool) string {
	volume, rest := m.absolute(dir, name)
	if shell.StartsUnknown(rest) || len(rest) > maxLength || IsStream(rest) || strings.HasPrefix(rest, "/proc/") {
		return volume + clean(rest)
	}
	done := ""
	for links := 0; rest != ""; {
		part, after, more := strings.Cut(rest, "/")
		rest = after
		switch part {
		case "", ".":
			continue
		case "..":
			done = done[:max(0, strings.LastIndexByte(done, '/'))]
			continue
		}
		next := done + "/" + part
		target := m.look(volume+done, volume+next).target
		if target == "" || !more && !last || links == maxLinks {
			done = next
			continue
		}
		links++
		volume, target = m.absolute(volume+done, target)
		if shell.StartsUnknown(target) {
			return clean(target + "/" + rest)
		}
		if done = ""; more {
			target += "/"
		}
		rest = target + rest
	}
	if done == "" {
		done = "/"
	}
	return volume + done
}
