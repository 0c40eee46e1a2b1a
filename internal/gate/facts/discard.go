package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// maxDiscarded bounds the files that one git command adds to the paths.
const maxDiscarded = 1000

// discard finds what one git command would throw away.
type discard struct {
	*call
	repo *world.Repository
	// words holds the operands after the subcommand, and files those after --.
	words, files []string
	Discards
}

// findDiscards asks the repository what a git command would throw away, and adds
// the files that it would overwrite or delete to the paths.
func (c *call) findDiscards() {
	if !c.asksState || c.name != "git" && !c.unpacksCommitted() || c.name == "git" && len(c.args.Operands) == 0 {
		return
	}
	d := &discard{
		call: c, words: c.args.Operands[min(1, len(c.args.Operands)):],
		Discards: Discards{Known: true, Work: []string{}},
	}
	if dashes := slices.Index(c.Words, "--"); dashes >= 0 {
		at := max(0, len(d.words)-len(c.Words[dashes+1:]))
		d.words, d.files = d.words[:at], d.words[at:]
	}
	find := d.subcommand()
	if find == nil || c.name == "git" && c.args.Name != "git.apply" &&
		c.args.Has("-p", "--patch", "--pathspec-from-file", "--recurse-submodules") {
		return
	}
	if d.repo = c.gitRepository(); !c.isThrowaway(d.repo) {
		if d.repo == nil || c.args.Name != "git.apply" && !shell.Known(strings.Join(c.args.Operands, " ")) {
			return
		}
		find()
	}
	d.Known = d.Known && c.ctx.Err() == nil
	c.found.Commands[c.index].Discards = d.Discards
}

func (d *discard) subcommand() func() {
	if d.unpacksCommitted() {
		return func() { d.overwrite([]string{":/"}, "", false) }
	} else if d.name != "git" {
		return nil
	}
	first := ""
	if len(d.words) > 0 {
		first = d.words[0]
	}
	switch name := d.args.Operands[0]; {
	case name == "reset" && d.args.Has("--hard"):
		return func() { d.reset(cmp.Or(first, "HEAD")) }
	case name == "reset" && d.args.Has("--keep") && first != "":
		return func() { d.moveBranch(first) }
	case name == "checkout", name == "switch":
		return d.checkout
	case name == "restore":
		return d.restore
	case name == "rm":
		return d.remove
	case name == "clean" && !d.args.Is("dry"):
		return d.clean
	case name == "branch" && d.args.Has("-D", "-f", "--force", "-M") && len(d.words) > 0:
		return d.branch
	case name == "stash" && (first == "drop" || first == "clear"):
		return d.stash
	case name == "worktree" && first == "remove" && len(d.words) == 2:
		return d.worktree
	}
	return nil
}

// gitRepository returns the repository that a git command acts on, or nil.
func (c *call) gitRepository() *world.Repository {
	if c.isRemote() || !c.asksState || c.args.Has("--git-dir", "--work-tree") ||
		c.Env["GIT_DIR"]+c.Env["GIT_WORK_TREE"]+c.Env["GIT_INDEX_FILE"] != "" {
		return nil
	}
	dir := c.places.Resolve("/", c.Dir)
	if !shell.Known(dir) || !c.world.Look(dir).Dir {
		return nil
	}
	return c.repository(dir)
}

// isThrowaway reports whether a git command acts on a repository that the line
// clones, or on one that the run made in the temporary folder.
func (c *call) isThrowaway(repo *world.Repository) bool {
	if repo != nil {
		zone, _ := c.places.Locate(repo.Top)
		return zone == place.Temp && repo.Common == repo.Top+"/.git" && !isWithin(c.places.Root, repo.Top) &&
			c.isOwn(repo.Common)
	}
	return !c.isRemote() && !c.args.Has("--git-dir", "--work-tree") && c.Env["GIT_DIR"] == "" &&
		c.isMadeByLine(c.places.Resolve("/", c.Dir), "git.clone", "git.init", "gh.repo.clone")
}

// isMadeByLine reports whether a path lies in a new folder that an earlier command
// of the line makes, given the names of those commands' rows.
func (c *call) isMadeByLine(file string, makers ...string) bool {
	return c.session.Spend(0, 8*c.earlier.paths) && slices.ContainsFunc(c.found.Paths[:c.earlier.paths],
		func(p Path) bool {
			return p.Access == Write && p.Command != NoCommand && isWithin(file, p.Path) &&
				slices.Contains(makers, c.calls[p.Command].args.Name) && !c.world.Look(p.Path).Exists
		})
}

// unpacksCommitted reports whether a command puts what git has over the working
// tree: it applies git diff backwards, or unpacks git archive in the project's root.
func (c *call) unpacksCommitted() bool {
	patches := c.args.Name == "patch" || c.args.Name == "git.apply" && !c.args.Has("--cached")
	if !patches && (c.args.Name != "tar" || !c.args.Is("extract")) || c.args.Is("dry") {
		return false
	}
	return slices.ContainsFunc(c.session.Sources(c.inputWith(usage.Read)).Producers, func(i int) bool {
		from := c.calls[i]
		if patches {
			return from.args.Name == "git.diff" && from.args.Has("-R") != c.args.Has("-R", "--reverse")
		}
		return from.args.Name == "git.archive" && !from.args.Has("--prefix") &&
			c.places.Resolve("/", c.Dir) == c.places.Root
	})
}

func (d *discard) isForced() bool { return d.args.Has("-f", "--force", "--discard-changes") }

func (d *discard) lose(work string) {
	if len(d.Work) < maxNamed && !slices.Contains(d.Work, work) {
		d.Work = append(d.Work, work)
	}
}

func (d *discard) git(args ...string) []string {
	names, err := d.repo.Names(d.ctx, args...)
	d.Known = d.Known && err == nil
	return names
}

func (d *discard) reset(revision string) {
	d.overwrite([]string{":/"}, revision, true)
	if revision != "HEAD" {
		d.moveBranch(revision)
	}
}
