package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// isRevisionPath recognises REV:path.
func isRevisionPath(word string) bool {
	revision, _, ok := strings.Cut(word, ":")
	return ok && len(revision) != 1 && !strings.HasPrefix(word, ":!") && !strings.HasPrefix(word, ":(") &&
		!strings.HasPrefix(word, ":^")
}

// gitFiles records the files that git checkout, restore and apply overwrite.
func (c *call) gitFiles() {
	switch c.args.Name {
	case "git.checkout":
		if dashes := slices.Index(c.Words, "--"); dashes >= 0 {
			for _, name := range c.Words[dashes+1:] {
				c.touch(c.at(name), Write)
			}
		}
	case "git.restore":
		if !c.args.Has("--staged", "-S") || c.args.Has("--worktree", "-W") {
			for _, name := range c.args.Operands[1:] {
				c.touch(c.at(name), Write)
			}
		}
	case "git.apply", "patch":
		c.diffFiles(c.inputWith(usage.Read))
	}
}

// addWorktree takes a new folder that git worktree add makes from the project for
// one of its worktrees, as it will be once it is there. Settings live in the hidden
// folders of the home folder, so there the name must say that it is for worktrees.
func (c *call) addWorktree() {
	if c.args.Name != "git.worktree.add" || c.isRemote() {
		return
	}
	dir := c.places.Resolve(c.Dir, c.args.Value(usage.Write))
	from, _ := c.places.Locate(c.places.Resolve("/", c.Dir))
	zone, name := c.places.Locate(dir)
	isBeside := path.Dir(dir) == path.Dir(c.places.Root) && !strings.HasPrefix(path.Base(dir), ".")
	isOrdinary := zone == place.Home && (name[0] != '.' || strings.Contains(path.Dir(name), "worktrees")) ||
		zone == place.Other && isWithin(dir, path.Dir(c.places.Root))
	if (from == place.Project || from == place.Worktree) && (isBeside || isOrdinary) &&
		shell.Known(dir) && !c.places.Exists(dir) && !place.HasWildcard(dir) {
		c.places.AddWorktree(dir)
	}
}

// gitHelpers returns the shell text that settings on the command line make git
// run: an alias that is used at once, an editor, a pager or a transport.
func (c *call) gitHelpers() (code []string) {
	for _, name := range [...]string{
		"GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_SSH_COMMAND", "GIT_EXTERNAL_DIFF", "EDITOR", "VISUAL",
		"PAGER",
	} {
		code = append(code, c.Env[name])
	}
	for _, setting := range c.args.Options["-c"] {
		key, value, _ := strings.Cut(setting, "=")
		alias, isAlias := strings.CutPrefix(key, "alias.")
		if at := slices.Index(c.Words, alias); isAlias && at > 0 {
			value, isShell := strings.CutPrefix(value, "!")
			if !isShell {
				value = "git " + value
			}
			code = append(code, value+" "+bash.Quote(c.Words[at+1:]...))
		} else if slices.Contains([]string{"core.pager", "core.editor", "core.sshcommand", "core.fsmonitor",
			"sequence.editor"}, strings.ToLower(key)) {
			code = append(code, value)
		}
	}
	if !slices.ContainsFunc(c.args.Options["-c"], func(setting string) bool {
		return strings.HasPrefix(setting, "alias.")
	}) {
		code = append(code, c.storedAlias())
	}
	return code
}

// storedAlias returns the shell text that a subcommand stands for in git's
// configuration, or "". Git lets no alias hide one of its own commands.
func (c *call) storedAlias() string {
	const own = " add am apply archive bisect blame branch cat-file check-ignore checkout cherry cherry-pick" +
		" clean clone commit config describe diff diff-tree fetch for-each-ref format-patch gc grep help init log" +
		" ls-files ls-remote ls-tree merge merge-base mv notes pull push range-diff rebase reflog remote reset" +
		" restore rev-list rev-parse revert rm shortlog show show-ref stash status submodule switch symbolic-ref" +
		" tag update-ref version worktree "
	if len(c.args.Operands) == 0 || strings.Contains(own, " "+c.args.Operands[0]+" ") {
		return ""
	}
	name := c.args.Operands[0]
	config, _ := c.gitConfig(c.gitRepository())
	value, isShell := strings.CutPrefix(config.Get("alias."+strings.ToLower(name)), "!")
	if value == "" || strings.Count(strings.Join(c.wrappers, " "), "git") > MaxScriptDepth {
		return ""
	}
	if !isShell {
		value = "git " + value
	}
	return value + " " + bash.Quote(c.Words[slices.Index(c.Words[1:], name)+2:]...)
}
