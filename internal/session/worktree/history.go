package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/git"
)

// history is what git knows about a project.
type history struct {
	// repo is nil for a project without a repository.
	repo    *git.Repo
	commits map[string]fs.FS
}

func openHistory(root string) *history {
	repo, err := git.Open(root)
	if err != nil {
		return new(history)
	}
	return &history{repo: repo, commits: map[string]fs.FS{}}
}

func (h *history) close() {
	if h.repo != nil {
		_ = h.repo.Close() // It only read.
	}
}

// file returns a file as a commit has it. Where that cannot be read the file
// counts as new, so that none of its faults is excused.
func (h *history) file(commit, name string) baseline {
	if h.repo == nil {
		return baseline{}
	}
	if h.commits[commit] == nil {
		h.commits[commit] = h.repo.FS(commit)
	}
	content, err := fs.ReadFile(h.commits[commit], name)
	if err != nil {
		return baseline{}
	}
	return baseline{name: name, content: content}
}

// uncommitted lists the files that differ from HEAD. A name maps to true if the
// file is as an unfinished merge left it.
func (h *history) uncommitted(ctx context.Context) (map[string]bool, error) {
	output, err := h.repo.Run(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all", "--", ".")
	if err != nil {
		return nil, err
	}
	names, staged := map[string]bool{}, []string(nil)
	for _, entry := range git.Fields(output) {
		code, name := entry[:2], strings.TrimPrefix(entry[3:], h.repo.Prefix())
		names[name] = false
		if code[1] == ' ' {
			staged = append(staged, name)
		}
	}
	if len(staged) > 0 && h.merging(ctx) {
		for _, name := range staged {
			names[name] = true
		}
	}
	return names, nil
}

func (h *history) merging(ctx context.Context) bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD"}, func(ref string) bool {
		_, err := h.repo.Commit(ctx, ref)
		return err == nil
	})
}

// maxReflog is how many moves of HEAD one command is searched for commits.
const maxReflog = 200

// committedSince finds the files of the commits that were made here since a
// moment, as opposed to pulled, merged or checked out. Each maps to the commit
// that HEAD was at before the first of them.
func (h *history) committedSince(ctx context.Context, since time.Time) (map[string]string, error) {
	if h.repo == nil {
		return map[string]string{}, nil
	}
	output, err := h.repo.Run(ctx, "log", "--walk-reflogs", "--ignore-missing", "-z", fmt.Sprintf("--max-count=%d", maxReflog),
		"--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	bases, moves := map[string]string{}, git.Fields(output)
	for i, move := range moves {
		var commit, action string
		var seconds int64
		if _, err := fmt.Sscanf(move, "%s HEAD@{%d} %s", &commit, &seconds, &action); err != nil {
			continue
		}
		if seconds < since.Unix() {
			break
		}
		if !strings.HasPrefix(action, "commit") || strings.Contains(move, " commit (merge):") || h.madeBefore(ctx, commit, since) {
			continue
		}
		files, err := h.repo.Run(ctx, "diff-tree", "-r", "-z", "--root", "--relative", "--no-renames", "--name-only", "--no-commit-id", commit)
		if err != nil {
			return nil, err
		}
		base := commit + "^"
		if i+1 < len(moves) {
			base, _, _ = strings.Cut(moves[i+1], " ")
		}
		for _, name := range git.Fields(files) {
			bases[name] = base
		}
	}
	return bases, nil
}

// madeBefore dates a commit by its object file, as the reflog only counts seconds.
func (h *history) madeBefore(ctx context.Context, commit string, moment time.Time) bool {
	object, err := h.repo.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects/"+commit[:2]+"/"+commit[2:])
	if err != nil {
		return false
	}
	info, err := os.Stat(object)
	return err == nil && info.ModTime().Before(moment)
}
