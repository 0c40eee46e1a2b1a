package place

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// maxListing bounds the entries read from one folder.
const maxListing = 1024

// ErrTooLarge is the error for a file past the size that was asked for.
var ErrTooLarge = world.ErrTooLarge

// entry is what is known of one path.
type entry struct {
	exists, dir, regular bool
	// target is set for a link.
	target string
}

// look returns the entry of a path whose parent has been resolved.
func (m *Map) look(parent, file string) entry {
	found, ok := m.entries[file]
	if ok {
		return found
	}
	if above, seen := m.entries[parent]; seen && !above.exists || !shell.Known(file) || m.isElsewhere(file) {
		return found
	}
	onDisk := m.world.Look(file)
	found = entry{exists: onDisk.Exists, dir: onDisk.Dir, regular: onDisk.Regular, target: onDisk.Target}
	m.entries[file] = found
	return found
}

// Exists reports whether there is anything at a resolved path.
func (m *Map) Exists(file string) bool { return m.look(path.Dir(file), file).exists }

// IsDir reports whether a resolved path is a folder.
func (m *Map) IsDir(file string) bool {
	return m.look(path.Dir(file), file).dir || m.Holds(file, m.Root) || m.Holds(file, m.Home) ||
		slices.Contains(m.temp, file)
}

// IsFile reports whether a resolved path is a file or a link or, if nothing is
// there, is named like one.
func (m *Map) IsFile(file string) bool {
	if found := m.look(path.Dir(file), file); found.exists {
		return found.regular || found.target != ""
	}
	const extensions = ".md.mdx.txt.rst.json.jsonl.yaml.yml.toml.ini.xml.csv.tsv.html.css" +
		".scss.js.mjs.cjs.ts.tsx.jsx.go.py.rb.rs.sh.sql" +
		".lock.lockb.sum.log.out.png.jpg.jpeg.gif.svg.webp.ico.pdf.zip.tar.gz.tgz.map.tsbuildinfo."
	extension := path.Ext(file)
	return extension != "" && extension != path.Base(file) &&
		strings.Contains(extensions, extension+".") && !m.IsDir(file)
}

// Link records a link that the command line makes.
func (m *Map) Link(file, target string) { m.entries[file] = entry{exists: true, target: target} }

// MakeDir records a folder that the command line makes.
func (m *Map) MakeDir(file string) {
	if !m.Exists(file) {
		m.entries[file] = entry{exists: true, dir: true}
	}
}

// MakeTemp records a file or folder that mktemp makes, which is temporary
// wherever it lies.
func (m *Map) MakeTemp(file string, isDir bool) {
	m.entries[file] = entry{exists: true, dir: isDir, regular: !isDir}
	if zone, _ := m.Locate(file); zone != Temp {
		m.made = append(m.made, file)
	}
}

// ReadFile returns the start of a regular file, at most limit bytes. If there is
// more, the error is [ErrTooLarge].
func (m *Map) ReadFile(file string, limit int) (string, error) {
	if !m.look(path.Dir(file), file).regular {
		return "", fs.ErrNotExist
	}
	return world.Read(m.world, file, limit)
}

// Glob returns at most limit paths that a resolved pattern matches, as a shell
// would match it. A pattern with ** matches nothing, so no tree is walked.
func (m *Map) Glob(pattern string, limit int) []string {
	if strings.Contains(pattern, "**") || !shell.Known(pattern) {
		return nil
	}
	parts := strings.Split(pattern, "/")
	matches := parts[:1]
	for _, part := range parts[1:] {
		var next []string
		for _, dir := range matches {
			for _, name := range m.matching(dir, part) {
				next = append(next, dir+"/"+name)
			}
		}
		matches = next[:min(len(next), limit)]
	}
	return slices.DeleteFunc(matches, func(file string) bool { return !m.Exists(file) })
}

func (m *Map) matching(dir, pattern string) []string {
	if !HasWildcard(pattern) {
		return []string{pattern}
	}
	if !m.IsDir(m.Resolve("/", dir+"/")) {
		return nil
	}
	entries, _ := m.world.List(dir, maxListing)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
		if matched && (name[0] != '.' || pattern[0] == '.') {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// findWorktrees adds the other worktrees of the project's repository. A folder
// counts only if it points back at the repository, as one made by git does.
func (m *Map) findWorktrees() {
	top := m.Root
	for !m.Exists(top + "/.git") {
		if top = path.Dir(top); m.Holds(top, m.Home) || top == path.Dir(top) {
			return
		}
	}
	within := strings.TrimPrefix(m.Root, top)
	common := top + "/.git"
	if own := m.pointer(common, "gitdir:"); own != "" {
		if common = m.pointer(own+"/commondir", ""); path.Base(common) == ".git" {
			m.AddWorktree(path.Dir(common) + within)
		}
	}
	if !m.Exists(common + "/worktrees") {
		return
	}
	for _, admin := range m.Glob(common+"/worktrees/*", maxListing) {
		if link := m.pointer(admin+"/gitdir", ""); link != "" && m.pointer(link, "gitdir:") == admin {
			m.AddWorktree(path.Dir(link) + within)
		}
	}
}

// AddWorktree records a worktree of the project.
func (m *Map) AddWorktree(dir string) {
	if !m.Holds(dir, m.Home) {
		m.addRoot(Worktree, dir)
	}
}

// pointer reads one of git's files that hold a path.
func (m *Map) pointer(file, prefix string) string {
	text, err := m.ReadFile(file, maxLength)
	if err != nil {
		return ""
	}
	return m.Resolve(path.Dir(file), strings.TrimSpace(strings.TrimPrefix(text, prefix)))
}
