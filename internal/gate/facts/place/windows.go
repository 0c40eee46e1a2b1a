package place

import (
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
)

// AcceptWindowsNames makes the map understand backslashes, drives and shares, which
// it otherwise does only on Windows.
func (m *Map) AcceptWindowsNames() { m.windowsNames = true }

// TakesWindowsNames reports whether the map understands them.
func (m *Map) TakesWindowsNames() bool { return m.windowsNames }

// fromWindows rewrites the spellings that Windows accepts for one file.
func (m *Map) fromWindows(name string) string {
	if m.os != "windows" && strings.HasPrefix(name, "//") && !strings.ContainsAny(name, `\?`) &&
		!strings.HasPrefix(name, "//./") &&
		m.Exists("/"+strings.SplitN(name[2:], "/", 2)[0]) {
		return name[1:] // Here, a doubled slash before a real folder names no server.
	}
	name = fspath.Slashed(name)
	if rest, ok := cutPrefixFold(name, "//?/UNC/"); ok {
		name = "//" + rest
	}
	name = strings.TrimPrefix(name, "//?/")
	if rest, ok := strings.CutPrefix(name, "//./"); ok && len(rest) > len("C:/") && rest[1] == ':' {
		name = rest
	}
	for _, share := range [...]string{"//localhost/", "//127.0.0.1/"} {
		if rest, ok := cutPrefixFold(name, share); ok && strings.Index(rest, "$") == 1 {
			name = rest[:1] + ":" + rest[2:]
		}
	}
	if m.os != "windows" {
		return withLongNames(name)
	}
	if strings.EqualFold(name, "nul") {
		return "/dev/null"
	}
	// Git Bash, WSL and Cygwin each have their own name for a drive.
	for _, drives := range [...]string{"/", "/mnt/", "/cygdrive/"} {
		if rest, ok := strings.CutPrefix(name, drives); ok && rest != "" && isLetter(rest[0]) &&
			(len(rest) == 1 || rest[1] == '/') {
			name = rest[:1] + ":/" + strings.TrimPrefix(rest[1:], "/")
		}
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if stream := strings.IndexByte(part, ':'); stream > 1 && i == len(parts)-1 {
			part = part[:stream] // A stream is part of its file.
		}
		if trimmed := strings.TrimRight(part, ". "); trimmed != "" {
			parts[i] = trimmed
		}
	}
	return withLongNames(strings.Join(parts, "/"))
}

// withLongNames spells out the usual short names of the system folders.
func withLongNames(name string) string {
	for _, names := range [...][2]string{
		{":/PROGRA~1", ":/Program Files"}, {":/PROGRA~2", ":/Program Files (x86)"}, {":/PROGRA~3", ":/ProgramData"},
	} {
		if rest, ok := cutPrefixFold(name[min(1, len(name)):], names[0]); ok {
			return name[:1] + names[1] + rest
		}
	}
	return name
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// splitVolume cuts off a drive or the server of a share.
func (m *Map) splitVolume(name string) (volume, rest string) {
	switch {
	case !m.windowsNames:
		return "", name
	case len(name) >= 2 && name[1] == ':' && isLetter(name[0]):
		return strings.ToUpper(name[:2]), name[2:]
	case len(name) > 2 && strings.HasPrefix(name, "//"):
		server, rest, _ := strings.Cut(name[2:], "/")
		return "//" + server, "/" + rest
	}
	return "", name
}

// isElsewhere reports whether a path must not be looked for on disk. Looking at a
// share would sign in to its server, before anyone has allowed the call.
func (m *Map) isElsewhere(file string) bool {
	volume, _ := m.splitVolume(file)
	own, _ := m.splitVolume(m.Root)
	return volume != "" && m.os != "windows" ||
		strings.HasPrefix(volume, "//") && m.Root != "" && !strings.EqualFold(volume, own)
}
