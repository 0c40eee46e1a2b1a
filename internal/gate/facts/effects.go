package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// effects is what the commands before some point of a line may have changed. The
// world is asked before the line runs, so its answers do not hold past these.
type effects struct {
	// files is set after a program whose effects on files are not known.
	files bool
	// tree is set after git may have put other files in the working tree, and
	// history after it may have changed the index, a stash or commits.
	tree, history bool
	// branch, gitConfig and context are set after the current branch, git's
	// settings, or the context of kubectl or Docker may have changed.
	branch, gitConfig, context bool
	// saved is set if the last command that may have changed anything saved the work.
	saved *saving
	// paths counts the paths found so far.
	paths int
}

// now returns the effects of all that has been followed so far.
func (f *finder) now() effects {
	e := f.effects
	e.paths = len(f.found.Paths)
	if len(f.found.Unseen) > 0 {
		e.files, e.tree, e.history, e.branch, e.gitConfig, e.context = true, true, true, true, true, true
		e.saved = nil
	}
	return e
}

// finish adds what a command that has ended may have changed. startedOthers says
// that commands which it starts were followed.
func (c *call) finish(startedOthers bool) {
	if c.args == nil || c.args.IsA(usage.Described, c.name) && c.isUsualProgram() || c.asksOnly() {
		return
	}
	e, operands := &c.effects, c.args.Operands
	has := func(words ...string) bool {
		return slices.ContainsFunc(operands, func(operand string) bool { return slices.Contains(words, operand) })
	}
	if c.name == "git" && len(operands) > 0 {
		if c.earlier = c.now(); c.isThrowaway(nil) {
			return
		}
		e.saved = c.saves()
		e.addGit(operands[0], c.args)
		e.gitConfig = e.gitConfig || c.args.Has("-u", "--set-upstream", "--set-upstream-to")
		return
	}
	// A wrapper, a task runner and a shell script do only what their commands do.
	onlyStarts := c.onlyWraps() || c.taskRunner() != nil || path.Ext(c.name) == ".sh"
	e.files, e.saved = e.files || !startedOthers || !onlyStarts, nil
	if slices.Contains([]string{"gh", "glab", "hub", "gt", "jj", "git-town", "tea"}, c.name) &&
		(c.name == "gt" || has("checkout", "co", "switch", "merge", "sync", "develop", "new", "edit")) {
		e.tree, e.history, e.branch = true, true, true
	}
	e.context = e.context || slices.Contains([]string{"kubectx", "kubie", "kubeswitch", "minikube", "colima"},
		c.name) ||
		has("use-context", "use", "set-context", "set-cluster", "rename-context", "update-kubeconfig",
			"get-credentials",
			"kubeconfig", "cluster", "current-context", "write-kubeconfig") || c.name == "oc" && has("login", "project")
}

func (e *effects) addGit(subcommand string, args *usage.Parsed) {
	switch subcommand {
	case "fetch", "push", "clone", "init", "worktree", "gc", "lfs", "archive", "format-patch", "clean":
	case "config", "remote":
		e.gitConfig = true
	case "branch":
		e.branch = e.branch || args.Has("-m", "-M", "--move")
	case "rm":
		e.history = e.history || args.Has("--cached") // That leaves a file which git no longer tracks.
	case "add", "stage", "commit", "tag", "mv", "update-index", "update-ref", "notes":
		e.history = true
	case "checkout", "switch":
		e.tree, e.branch = true, true
	case "pull", "restore", "apply", "submodule":
		e.tree = true
	case "merge", "cherry-pick", "revert", "am", "reset", "stash":
		e.tree, e.history = true, true
	default:
		e.tree, e.history, e.branch = true, true, true
	}
}

// changedEarlier returns the paths at, above or below a file that were changed
// before a point of the line, by another command than the given one.
func (f *finder) changedEarlier(e effects, file string, command int) (changed []int) {
	if !f.session.Spend(0, 8*e.paths) {
		return nil
	}
	for i, p := range f.found.Paths[:e.paths] {
		if !p.Access.Changes() || p.Command == command && command != NoCommand {
			continue
		}
		if p.Zone == place.Unknown || isWithin(p.Path, file) ||
			(p.Recursive || p.Wildcard) && f.places.Holds(p.Path, file) {
			changed = append(changed, i)
		}
	}
	return changed
}

// isWithin reports whether a clean path is dir or lies below it.
func isWithin(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

// isUsualProgram reports whether the program is the installed one of its name.
func (c *call) isUsualProgram() bool {
	dir, _ := path.Split(c.Words[0])
	return dir == "" || slices.Contains([]string{"/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"}, dir)
}

// settleReadOnly says of each command whether it can change anything.
func (f *finder) settleReadOnly() {
	commands, changes, changesRemote := f.found.Commands, map[int]bool{}, false
	for _, p := range f.found.Paths {
		changes[p.Command] = changes[p.Command] || p.Access.Changes()
		changesRemote = changesRemote || p.Access.Changes() && p.Zone == place.Remote
	}
	// readsOn says of each host whether all the commands there only read.
	readsOn := map[string]bool{}
	for i := range commands {
		c := &commands[i]
		c.ReadOnly = c.Described && !changes[i]
		if reads, seen := readsOn[c.Host]; reads || !seen {
			readsOn[c.Host] = c.ReadOnly
		}
	}
	for i, c := range f.calls {
		if host := commands[i].Target; c.args.Name == "ssh" && host != "" && !changesRemote &&
			len(f.found.Unseen) == 0 {
			commands[i].ReadOnly = readsOn[host] && !changes[i]
		}
	}
}
