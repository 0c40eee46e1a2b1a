package facts

import (
	"slices"
	"strings"
)

// moveBranch finds the commits that are left behind when HEAD moves with its branch.
func (d *discard) moveBranch(revision string) {
	ref := "HEAD"
	if branch := d.repo.Branch(d.ctx); branch != "" {
		ref = heads + branch
	}
	d.abandon(ref, revision)
}

func (d *discard) stash() {
	d.Known = !d.earlier.history
	if d.repo.HasRef(d.ctx, "refs/stash") {
		d.lose("stashed work")
	}
}

func (d *discard) branch() {
	switch names := slices.Concat(d.words, d.files); {
	case d.args.Has("-r", "--remotes"):
	case d.args.Has("-D", "-d", "--delete"):
		for _, name := range names {
			d.abandonBranch(name)
		}
	case len(names) == 0:
	case d.args.Has("-m", "-M", "--move", "-c", "-C", "--copy"):
		// The last name is replaced by the first, or else by the current branch.
		d.abandonBranch(names[len(names)-1], slices.Concat(names[:len(names)-1], []string{"HEAD"})[0])
	default:
		d.abandonBranch(names[0], append(names[1:], "HEAD")[0])
	}
}

func (d *discard) abandonBranch(name string, keep ...string) {
	d.Known = d.Known && !d.earlier.history && name != "-" && !strings.ContainsAny(name, "@*?[")
	if d.repo.HasRef(d.ctx, "refs/heads/"+name) {
		d.abandon("refs/heads/"+name, keep...)
	}
}

// abandon finds the commits that only a ref holds, unless it moves to keep them.
// Refs that the line has given up before hold nothing.
func (d *discard) abandon(ref string, keep ...string) {
	d.abandoned = append(d.abandoned, "--exclude="+ref)
	args := slices.Concat([]string{"rev-list", "--max-count=1", ref, "--not"}, keep, d.abandoned,
		[]string{"--glob=refs/*", "--"})
	if len(d.git(args...)) > 0 {
		d.lose("commits that only " + strings.TrimPrefix(ref, "refs/heads/") + " holds")
	}
}
