package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// command prepares a git command that the repository cannot turn against us.
func (r *Repo) command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	global := []string{
		"--no-pager", "--no-optional-locks", "--no-replace-objects",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "log.showSignature=false",
		"-c", "diff.autoRefreshIndex=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}
	subcommand := args[0]
	if subcommand != "check-ignore" { // It refuses the option.
		global = append(global, "--literal-pathspecs")
	}
	if mayRunFilters(args) {
		filters, err := r.filters()
		if err != nil {
			return nil, err
		}
		global = append(global, filters...)
	}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(global, args[:1], guards(subcommand), args[1:])...)
	cmd.Dir, cmd.WaitDelay = r.dir, time.Second
	cmd.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if !r.Online {
		cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1")
	}
	return cmd, nil
}

// guards keep a subcommand from starting diff drivers, and from running git in
// submodules, which have a configuration of their own.
func guards(subcommand string) []string {
	switch subcommand {
	case "diff", "diff-index", "diff-files", "diff-tree", "log", "show":
		return []string{"--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	case "status":
		return []string{"--ignore-submodules=dirty"}
	}
	return nil
}

// mayRunFilters is false for commands that never convert a file's content,
// which saves them the process that looks for filters.
func mayRunFilters(args []string) bool {
	switch args[0] {
	case "config", "rev-parse", "rev-list", "merge-base", "ls-tree", "check-attr", "check-ignore", "symbolic-ref",
		"fetch", "for-each-ref":
		return false
	case "diff-index":
		return !slices.Contains(args, "--cached")
	case "cat-file":
		return slices.Contains(args, "--filters")
	case "ls-files":
		return slices.Contains(args, "--modified") || slices.Contains(args, "-m")
	}
	return true
}

// disabledFilters returns the options that switch off the content filters
// defined by the repository. The person's own, such as Git LFS, stay on.
func (r *Repo) disabledFilters() ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	output, err := r.Run(ctx, "config", "-z", "--show-scope", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !saysNo(err) {
		return nil, err
	}
	var options []string
	for entry := range slices.Chunk(Fields(output), 2) {
		scope, key := entry[0], entry[len(entry)-1]
		if scope != "local" && scope != "worktree" {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("git's setting %q cannot be switched off; rename that filter", key)
		}
		driver := key[:strings.LastIndexByte(key, '.')]
		options = append(options, "-c", key+"=", "-c", driver+".required=false")
	}
	return options, nil
}

// redirectsGit reports whether an environment entry would point git at another
// repository or change how it reads ours, as the ones set for git's hooks do.
func redirectsGit(entry string) bool {
	name, isGit := strings.CutPrefix(entry, "GIT_")
	harmless := []string{"CONFIG_", "SSH", "SSL_", "ASKPASS=", "PROXY_", "HTTP_", "EXEC_PATH=", "AUTHOR_", "COMMITTER_"}
	return isGit && !slices.ContainsFunc(harmless, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
