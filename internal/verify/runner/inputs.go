package runner

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gatepost/gatepost/checks"
)

// inputs gathers what a result rests on. It is safe for concurrent use.
type inputs struct {
	mu      sync.Mutex
	trees   []*checks.Tree
	used    []string
	expires time.Time
}

// watch counts all that is read through a tree, and returns it.
func (in *inputs) watch(tree *checks.Tree) *checks.Tree {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !slices.Contains(in.trees, tree) {
		in.trees = append(in.trees, tree)
	}
	return tree
}

func (in *inputs) add(o checks.Outcome) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.used = append(in.used, o.Used...)
	if !o.Expires.IsZero() && (in.expires.IsZero() || o.Expires.Before(in.expires)) {
		in.expires = o.Expires
	}
}

// inputPaths returns the sorted absolute paths of all that was read or matched.
func (r *run) inputPaths() []string {
	paths := slices.Concat(r.inputs.used, r.rules.project.Reads())
	for _, tree := range r.inputs.trees {
		paths = append(paths, tree.Reads()...)
	}
	for _, j := range r.jobs {
		paths = append(append(paths, j.files...), j.artifacts...)
	}
	for i, name := range paths {
		if !filepath.IsAbs(name) {
			paths[i] = r.abs(name)
		}
	}
	return sorted(paths)
}
