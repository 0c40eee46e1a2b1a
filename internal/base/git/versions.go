package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Versions lists each content that the commits after base, up to tip, give a file
// below the opened folder. With no base they are all of tip's commits.
func (r *Repo) Versions(ctx context.Context, base, tip string) ([]Entry, error) {
	args := []string{
		"log", "--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--root", "--diff-filter=AM",
		"--no-show-signature",
	}
	output, err := r.Run(ctx, append(args, commitRange(base, tip)...)...)
	return rawEntries(output), err
}

// rawEntries reads git's raw list of changes. A file that was deleted has no ID.
func rawEntries(output []byte) (entries []Entry) {
	for fields := Fields(output); len(fields) >= 2; fields = fields[2:] {
		// The modes and then the ids, each of the parents and then of the result, and the status.
		if words := strings.Fields(fields[0]); len(words) >= 5 {
			mode, id := words[len(words)/2-1], words[len(words)-2]
			entries = append(entries, Entry{Name: fields[1], Mode: mode, ID: UnlessZero(id)})
		}
	}
	return entries
}

// ErrNoLog means that git keeps no log of what was done in the working tree.
var ErrNoLog = errors.New("git keeps no reflog")

// MadeHere lists the contents that those of the commits after base, up to tip, which
// were made in this working tree give its files. The others came from elsewhere.
func (r *Repo) MadeHere(ctx context.Context, base, tip string) ([]Entry, error) {
	own, _ := r.Dirs()
	log, err := os.ReadFile(filepath.Join(own, "logs", "HEAD"))
	if err != nil || len(log) == 0 {
		return nil, ErrNoLog
	}
	made := map[string]bool{}
	for line := range strings.Lines(string(log)) {
		// A line has the old and the new commit, who and when, and after a tab the action.
		header, message, _ := strings.Cut(line, "\t")
		if words := strings.Fields(header); len(words) > 2 && makesCommit(message) {
			made[words[1]] = true
		}
	}
	listed, err := r.Line(ctx, append([]string{"rev-list"}, commitRange(base, tip)...)...)
	commits := slices.DeleteFunc(strings.Fields(listed), func(commit string) bool { return !made[commit] })
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	output, err := r.run(ctx, []byte(strings.Join(commits, "\n")+"\n"),
		"diff-tree", "--stdin", "--no-commit-id", "-r", "-c", "--raw", "-z", "--root", "--no-renames", "--relative")
	return rawEntries(output), err
}

// makesCommit reports whether a message of the reflog is that of an action which
// makes a commit, and does not merely move to one.
func makesCommit(message string) bool {
	action, result, _ := strings.Cut(strings.TrimSpace(message), ": ")
	verb, _, _ := strings.Cut(action, " ")
	switch {
	case verb == "commit":
		return true
	case verb == "checkout", verb == "reset", verb == "clone", strings.EqualFold(result, "fast-forward"):
		return false
	}
	return !strings.HasSuffix(action, "(start)") && !strings.HasSuffix(action, "(finish)") &&
		!strings.HasSuffix(action, "(abort)") && action != "initial pull"
}

func commitRange(base, tip string) []string {
	if base == "" {
		return []string{"--end-of-options", tip, "--"}
	}
	return []string{"--end-of-options", tip, "^" + base, "--"}
}
