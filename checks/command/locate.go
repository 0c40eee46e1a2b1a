package command

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
)

// locator finds the project file that a program means by a name.
type locator struct {
	pass *checks.Pass
	// root is the project, or the copy of it that the program runs on.
	root string
	// dir is the program's working folder, and nearby those of the matched files.
	dir    string
	nearby []string
	known  map[string]string
}

// maxNames bounds the names that are looked up on disk for one program, beyond its files.
const maxNames = 5000

func newLocator(pass *checks.Pass, root, dir string) *locator {
	var nearby []string
	for _, name := range pass.Files {
		nearby = append(nearby, filepath.Join(root, filepath.FromSlash(path.Dir(name))))
	}
	slices.Sort(nearby)
	return &locator{pass: pass, root: root, dir: dir, nearby: slices.Compact(nearby), known: map[string]string{"": ""}}
}

func (l *locator) find(written string) (string, bool) {
	name, known := l.known[written]
	if !known && len(l.known) < maxNames+len(l.pass.Files) {
		name = l.search(written)
		l.known[written] = name
	}
	return name, name != ""
}

// search tries the working folder and the project's root. Test runners print a
// bare name, which counts if only one folder of the matched files has it.
func (l *locator) search(written string) (found string) {
	for _, dir := range []string{l.dir, l.root} {
		if name := l.from(dir, written); name != "" {
			return name
		}
	}
	if filepath.Base(written) != written || filepath.Ext(written) == "" {
		return ""
	}
	for _, dir := range l.nearby {
		if name := l.from(dir, written); name != "" && found != "" {
			return ""
		} else if name != "" {
			found = name
		}
	}
	return found
}

func (l *locator) from(dir, written string) string {
	if !filepath.IsAbs(written) {
		written = filepath.Join(dir, written)
	}
	if info, err := os.Stat(written); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if name, inside := project.Name(l.root, dir, written); inside {
		return name
	}
	// A link, such as those of a copy, counts only if the content behind it is that of the pass.
	name, _ := project.Name(l.pass.Root, dir, written)
	if linked, err := filepath.Rel(l.root, written); name == "" && err == nil && filepath.IsLocal(linked) {
		name = filepath.ToSlash(linked)
	}
	if _, replaced := l.pass.Overlay[name]; replaced {
		return ""
	}
	return name
}
