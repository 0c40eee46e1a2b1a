package runner

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
)

// link is a file or folder that the checks read under one name, and that git
// knows under another, as when content leads to src/content.
type link struct{ name, target string }

type links []link

func (r *run) findLinks() (found links) {
	root := project.Resolve(r.Env.Root)
	for _, name := range r.rules.Folders() {
		if _, err := r.stat(name); err != nil {
			continue
		}
		target, inside := project.Name(root, root, project.Resolve(r.abs(name)))
		if !inside && r.Change != nil && len(r.Change.Outside) > 0 {
			relative, err := filepath.Rel(root, project.Resolve(r.abs(name)))
			target, inside = filepath.ToSlash(relative), err == nil
		}
		if inside && target != name && target != "." {
			found = append(found, link{name, target})
		}
	}
	return found
}

// linked returns the name that a file has through a link, or "".
func (l links) linked(name string) string {
	for _, link := range l {
		if moved := rebase(name, link.target, link.name); moved != "" {
			return moved
		}
	}
	return ""
}

// target returns the name of the file that a link leads to, or "".
func (l links) target(name string) string {
	for _, link := range l {
		if moved := rebase(name, link.name, link.target); moved != "" {
			return moved
		}
	}
	return ""
}

// rebase returns a name with to in place of the folder from, or "" if it does not lie there.
func rebase(name, from, to string) string {
	rest, below := strings.CutPrefix(name+"/", from+"/")
	if !below {
		return ""
	}
	return strings.TrimSuffix(to+"/"+rest, "/")
}

// addLinkedNames puts each changed file into the request under its linked name too.
func (r *run) addLinkedNames() {
	if r.Change == nil || r.links == nil {
		return
	}
	change, before := *r.Change, r.Change.Before
	change.Files = slices.Clone(change.Files)
	listed := func(name string) bool {
		return slices.ContainsFunc(r.Change.Files, func(file checks.ChangedFile) bool { return file.Path == name })
	}
	// A link that is itself part of the change has no earlier content to stand for.
	stable := slices.DeleteFunc(slices.Clone(r.links), func(l link) bool { return listed(l.name) })
	targets := map[string]string{}
	for _, file := range slices.Concat(r.Change.Files, r.Change.Outside) {
		parts := []checks.ChangedFile{file}
		if stable.linked(file.Path) == "" || stable.linked(file.OldPath()) == "" {
			parts = withoutRenames(parts)
		}
		for _, part := range parts {
			twin := checks.ChangedFile{Path: stable.linked(part.Path), Kind: part.Kind, From: stable.linked(part.From)}
			if _, known := r.changed[twin.Path]; twin.Path != "" && !known {
				change.Files, r.changed[twin.Path] = append(change.Files, twin), twin
				targets[twin.OldPath()] = part.OldPath()
			}
		}
	}
	change.Before = func(name string) ([]byte, error) {
		if target, found := targets[name]; found {
			name = target
		}
		return before(name)
	}
	for _, name := range r.Paths {
		if linked := stable.linked(name); linked != "" {
			r.Paths = append(slices.Clip(r.Paths), linked)
		}
	}
	r.Change = &change
}

// prefersTwin reports whether a job gets the file under its other name. A check
// that reads a whole site wants the linked one, and any other the one git knows.
func (r *run) prefersTwin(j *job, name string) bool {
	twin := r.links.target(name)
	if j.affectedBy != nil {
		twin = r.links.linked(name)
	}
	return twin != "" && has(r.subjects, twin) && j.covers(twin)
}
