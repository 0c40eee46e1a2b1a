package world

import (
	"context"
	"errors"
	"path"
	"strings"
)

const (
	// maxPointer bounds one of git's files that hold a name or a path.
	maxPointer = 1 << 12
	// maxSettings bounds a file of settings, and the part of packed-refs that is read.
	maxSettings = 1 << 20
)

// Repository is a git working tree. The questions that most calls raise are
// answered from git's files, because starting git costs as much as a whole
// decision. It remembers its answers, so it serves one call.
type Repository struct {
	// Top is the root of the working tree.
	Top string
	// Common is the folder that holds the refs and settings of all its worktrees.
	Common string

	world   World
	own     string
	answers map[string]answer
	index   *index
}

type answer struct {
	output string
	err    error
}

// OpenRepository returns the working tree whose root is top, or nil.
func OpenRepository(w World, top string) *Repository {
	r := &Repository{Top: top, world: w, own: top + "/.git", answers: map[string]answer{}}
	switch entry := w.Look(r.own); {
	case !entry.Exists:
		return nil
	case entry.Regular:
		r.own = absolute(top, strings.TrimSpace(strings.TrimPrefix(r.line(r.own), "gitdir:")))
	}
	r.Common = absolute(r.own, r.line(r.own+"/commondir"))
	return r
}

// absolute resolves a path that one of git's or kubectl's files gives.
func absolute(dir, name string) string {
	if path.IsAbs(name) || len(name) > 2 && name[1] == ':' {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

func (r *Repository) line(file string) string {
	text, _ := Read(r.world, file, maxPointer)
	return strings.TrimSpace(text)
}

// Git runs git at the top of the working tree, once for the same arguments.
func (r *Repository) Git(ctx context.Context, args ...string) (string, error) {
	key := strings.Join(args, "\x00")
	given, ok := r.answers[key]
	if !ok {
		given.output, given.err = r.world.Git(ctx, r.Top, args...)
		r.answers[key] = given
	}
	return given.output, given.err
}

// Names runs a git command that was given -z, and splits its output.
func (r *Repository) Names(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.Git(ctx, args...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}

// usesReftable reports whether the refs are in a form that only git reads.
func (r *Repository) usesReftable() bool { return r.world.Look(r.Common + "/reftable").Dir }

// symbolic returns the ref that another one points to, or "".
func (r *Repository) symbolic(ctx context.Context, dir, ref string) string {
	target, ok := strings.CutPrefix(r.line(dir+"/"+ref), "ref: ")
	if (!ok || target == "refs/heads/.invalid") && r.usesReftable() {
		target, _ = r.Git(ctx, "symbolic-ref", "--quiet", ref)
	} else if !ok {
		return ""
	}
	return strings.TrimSpace(target)
}

// Branch returns the branch that is checked out, or "" if there is none.
func (r *Repository) Branch(ctx context.Context) string {
	return strings.TrimPrefix(r.symbolic(ctx, r.own, "HEAD"), "refs/heads/")
}

// DefaultBranch returns origin's default branch. Where git has not recorded
// that, it is the first of the usual names that exists, or else "".
func (r *Repository) DefaultBranch(ctx context.Context) string {
	const origin = "refs/remotes/origin/"
	if target := r.symbolic(ctx, r.Common, origin+"HEAD"); target != "" {
		return strings.TrimPrefix(target, origin)
	}
	for _, name := range [...]string{"main", "master", "trunk"} {
		if r.HasRef(ctx, "refs/heads/"+name) || r.HasRef(ctx, origin+name) || r.Branch(ctx) == name {
			return name
		}
	}
	return ""
}

// HasRef reports whether the ref with this full name exists.
func (r *Repository) HasRef(ctx context.Context, ref string) bool {
	if r.world.Look(r.Common + "/" + ref).Regular {
		return true
	}
	packed, ok := r.answers["packed-refs"]
	if !ok {
		packed.output, packed.err = Read(r.world, r.Common+"/packed-refs", maxSettings)
		r.answers["packed-refs"] = packed
	}
	if strings.Contains(packed.output, " "+ref+"\n") {
		return true
	}
	if !errors.Is(packed.err, ErrTooLarge) && !r.usesReftable() {
		return false
	}
	_, err := r.Git(ctx, "rev-parse", "--quiet", "--verify", ref)
	return err == nil
}

// Refs returns the full names of the refs that git for-each-ref selects.
func (r *Repository) Refs(ctx context.Context, selection ...string) ([]string, error) {
	output, err := r.Git(ctx, append([]string{"for-each-ref", "--format=%(refname)"}, selection...)...)
	return strings.Fields(output), err
}

// Config is git's configuration: the values of each key, in order.
type Config map[string][]string

// Config returns the settings in force in the repository, from every file.
func (r *Repository) Config(ctx context.Context) (Config, error) {
	entries, err := r.Names(ctx, "config", "-z", "--list")
	config := Config{}
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "\n")
		config.Add(key, value)
	}
	return config, err
}

// Add gives a key a further value. As in git, only a subsection keeps its case.
func (c Config) Add(key, value string) {
	first, last := strings.IndexByte(key, '.')+1, strings.LastIndexByte(key, '.')+1
	key = strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
	c[key] = append(c[key], value)
}

// Get returns the last value of a key, or "".
func (c Config) Get(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// IsOn reports whether a key is set to true.
func (c Config) IsOn(key string) bool {
	switch strings.ToLower(c.Get(key)) {
	case "false", "no", "off", "0":
		return false
	}
	return len(c[key]) > 0
}
