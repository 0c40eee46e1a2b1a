package powershell

import (
	"path"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// path returns a name as PowerShell's file system takes it, with forward slashes.
func (sh *Shell) path(name string) string {
	name = fspath.Slashed(name)
	if provider, rest, ok := strings.Cut(name, "::"); ok && strings.HasSuffix(strings.ToLower(provider), "filesystem") {
		name = rest
	}
	if drive, rest, ok := strings.Cut(name, ":"); ok {
		if drive = strings.ToLower(drive); sh.drives[drive] != "" {
			return sh.drives[drive] + "/" + rest
		} else if drive == "temp" {
			return sh.given["TEMP"] + "/" + rest
		}
	}
	return sh.expandHome(strings.TrimPrefix(name, "//?/"))
}

func (sh *Shell) expandHome(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") || strings.HasPrefix(name, `~\`) {
		return sh.given["HOME"] + name[1:]
	}
	return name
}

// paths returns every path that a value could hold. While the working folder is
// not on the file system, neither are relative paths.
func (sh *Shell) paths(v value) []string {
	names := sh.texts(v)
	for i, name := range names {
		names[i] = sh.path(name)
		if dir := sh.dirs()[0]; driveOf(dir) != "" && !strings.Contains(name, ":") {
			names[i] = path.Join(dir, names[i])
		}
	}
	return names
}

// The drives that are not on the file system.
const (
	registryDrive    = "registry"
	environmentDrive = "env"
	certificateDrive = "cert"
	sessionDrive     = "session"
)

// driveOf returns the kind of drive that a path is on, or "" for the file system.
func driveOf(name string) string {
	drive, _, ok := strings.Cut(name, ":")
	switch drive = strings.ToLower(drive); {
	case !ok:
	case oneOf(drive, "hklm hkcu hkcr hku hkcc"), strings.HasSuffix(drive, registryDrive):
		return registryDrive
	case drive == environmentDrive, drive == certificateDrive:
		return drive
	case oneOf(drive, "function alias variable"):
		return sessionDrive
	}
	return ""
}

// withinDrive returns what follows the drive.
func withinDrive(name string) string {
	_, rest, _ := strings.Cut(name, ":")
	return strings.TrimLeft(rest, ":/")
}

// registryKey spells a path as reg does.
func registryKey(name string) string {
	if drive, rest, _ := strings.Cut(name, ":"); !strings.HasPrefix(rest, ":") {
		name = strings.ToUpper(drive) + "/" + strings.TrimLeft(rest, "/")
	} else {
		name = withinDrive(name)
	}
	return strings.ReplaceAll(strings.TrimRight(name, "/*"), "/", `\`)
}

// files returns the file objects for the paths in a value.
func (sh *Shell) files(v value) value {
	return sh.each(v, func(it item) (found value) {
		for _, name := range sh.paths(single(it)) {
			for _, dir := range sh.dirs() {
				found = sh.either(found, single(item{kind: file, text: sh.absolute(dir, name)}))
			}
		}
		return found
	})
}

func (sh *Shell) absolute(dir, name string) string {
	if driveOf(name) != "" {
		return name
	}
	return sh.host.Enter(dir, name)
}

func parentOf(name string) string {
	name = strings.TrimRight(fspath.Slashed(name), "/")
	end := strings.LastIndexByte(name, '/')
	switch {
	case end < 0 && shell.Known(name):
		return ""
	case end < 0, strings.HasSuffix(name, "/.."):
		return name + "/.."
	case end == 0 || name[end-1] == ':':
		return name[:end+1]
	}
	return name[:end]
}

// leafOf returns the last part of a path, which never leads out of a folder.
func (sh *Shell) leafOf(name string) string {
	leaf := path.Base(fspath.Slashed(name))
	if leaf == "**" || shell.StartsUnknown(leaf) {
		return sh.someName(name)
	}
	return leaf
}

// someName returns an unknown name for some of the files that a path stands for.
func (sh *Shell) someName(of string) string {
	part := sh.session.Sources(of)
	part.Spelling, part.Relative, part.Many = "$(…)", true, part.Many || strings.ContainsAny(of, "*?")
	return sh.session.NewUnknown(part)
}

// joinPaths puts a child below a parent, even if the child starts with a slash.
func joinPaths(parent, child string) string {
	if parent == "" {
		return child
	}
	return strings.TrimRight(parent, `/\`) + "/" + strings.TrimLeft(child, `/\`)
}

// fileProperty returns a property of a file, or of a match in it.
func (sh *Shell) fileProperty(name, property string) value {
	switch property {
	case "fullname", "path", "pspath", "providerpath", "currentusercurrenthost", "currentuserallhosts":
		return text(name)
	case "name", "pschildname", "filename":
		return text(sh.leafOf(name))
	case "basename":
		leaf := sh.leafOf(name)
		return text(strings.TrimSuffix(leaf, path.Ext(leaf)))
	case "directory", "parent", "directoryname", "psparentpath":
		dir := parentOf(name)
		if strings.HasSuffix(dir, "/**") {
			dir += "/" + sh.someName(name)
		}
		if property == "directory" || property == "parent" {
			return single(item{kind: file, text: dir})
		}
		return text(dir)
	case "root":
		return single(item{kind: file, text: "/"})
	case "target", "linktarget":
		return text(sh.session.Derive("$(target)"))
	}
	return sh.unknown()
}

func (c *cmdlet) joinPath() {
	parts := []value{c.values["path"], c.values["childpath"]}
	if c.piped && !c.has("childpath") {
		parts = []value{c.input, c.values["path"]}
	} else if c.piped && !c.has("path") {
		parts[0] = c.input
	}
	for _, it := range c.operands("additionalchildpath").items() {
		if !c.piped {
			parts = append(parts, single(it))
		}
	}
	c.emit(c.joinAll(parts...))
}

// joinAll joins the parts of a path. The first may be a list of parents.
func (sh *Shell) joinAll(parts ...value) value {
	first := parts[0]
	if first == nil {
		first = text("")
	}
	return sh.each(first, func(parent item) value {
		return sh.strings(func(children []string) value {
			joined := sh.textOf(parent)
			if joined == "" && len(parts[0]) > 0 {
				return nil // PowerShell refuses an empty parent.
			}
			for _, child := range children {
				joined = joinPaths(joined, child)
			}
			return text(joined)
		}, parts[1:]...)
	})
}

func (c *cmdlet) splitPath() {
	c.emit(c.each(c.subject(), func(it item) value {
		switch {
		case c.has("leaf"):
			return text(c.leafOf(it.text))
		case c.has("leafbase"):
			return c.fileProperty(it.text, "basename")
		case c.has("extension") || c.has("isabsolute"):
			return c.unknown()
		case c.has("qualifier") || c.has("noqualifier"):
			return text(c.session.Derive("$(Split-Path)"))
		}
		return c.fileProperty(it.text, "directoryname")
	}))
}
