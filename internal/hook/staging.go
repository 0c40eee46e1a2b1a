package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/verdict"
)

// stagingStep reads a git add or git commit whose effect can be told from its words.
func stagingStep(c facts.Command) (step verdict.Step, ok bool) {
	verb := gitVerb(c)
	if verb != "add" && verb != "commit" || hasGitPathVariable(c.Env) {
		return step, false
	}
	step.Commit, step.Untracked = verb == "commit", verb == "add"
	start := slices.Index(c.Argv, verb)
	if slices.ContainsFunc(c.Argv[:start], func(word string) bool {
		return strings.HasPrefix(word, "--git-dir") || strings.HasPrefix(word, "--work-tree")
	}) {
		return step, false
	}
	onlyPaths := false
	for i := start + 1; i < len(c.Argv); i++ {
		word := c.Argv[i]
		switch {
		case word == "--" && !onlyPaths:
			onlyPaths = true
		case onlyPaths || !strings.HasPrefix(word, "-"):
			if slices.Contains(c.Unknown, i) || strings.ContainsAny(word, "[") || strings.HasPrefix(word, ":") {
				return step, false
			}
			step.Paths = append(step.Paths, config.Path(filepath.FromSlash(c.Cwd), word))
		default:
			takesNext, known := applyFlag(&step, word)
			if !known {
				return step, false
			}
			if takesNext {
				i++
			}
		}
	}
	return step, true
}

// newBranch returns the branch that a command makes at the present commit and switches to.
func newBranch(c facts.Command) string {
	isQuiet := func(word string) bool { return word == "-q" || word == "--quiet" }
	words := slices.DeleteFunc(slices.Clone(c.Argv), isQuiet)
	if gitVerb(c) == "" || len(words) != 4 || len(c.Unknown) > 0 || hasGitPathVariable(c.Env) ||
		!slices.Contains([]string{"switch -c", "switch --create", "checkout -b"}, words[1]+" "+words[2]) {
		return ""
	}
	return words[3]
}

// onlyFetches reports whether a command is a git fetch that moves no branch of this clone.
func onlyFetches(c facts.Command) bool {
	return gitVerb(c) == "fetch" && c.Argv[1] == "fetch" && len(c.Unknown) == 0 &&
		!slices.ContainsFunc(c.Argv, func(word string) bool { return strings.ContainsAny(word, ":=") })
}

func hasGitPathVariable(env map[string]string) bool {
	return env["GIT_DIR"] != "" || env["GIT_INDEX_FILE"] != "" || env["GIT_WORK_TREE"] != ""
}

// applyFlag notes what a flag of git add or git commit does to the content.
func applyFlag(step *verdict.Step, word string) (takesNext, known bool) {
	flags := []string{word}
	if name, _, hasValue := strings.Cut(word, "="); strings.HasPrefix(word, "--") && hasValue {
		_, known = applyFlag(step, name)
		return false, known
	} else if !strings.HasPrefix(word, "--") {
		flags = nil
		for _, letter := range word[1:] {
			flags = append(flags, "-"+string(letter))
		}
	}
	for i, flag := range flags {
		switch flag {
		case "-A", "-a", "--all":
			step.All = true
		case "-u", "--update":
			step.All, step.Untracked = step.All || !step.Commit, false
		case "-f", "--force":
			step.Ignored = true
		case "-m", "--message", "-F", "--file", "-C", "--reuse-message", "--author", "--date",
			"--trailer", "--cleanup", "--fixup":
			return i == len(flags)-1, true
		case "-S":
			return false, true
		case "-q", "--quiet", "-v", "--verbose", "-s", "--signoff", "--amend", "--no-edit", "--allow-empty",
			"--gpg-sign", "--no-gpg-sign", "--no-verify", "-o", "--only":
		default:
			return false, false
		}
	}
	return false, true
}
