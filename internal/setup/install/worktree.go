package install

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
)

// mainRoot returns the counterpart of root in the main worktree, or "" if root is not in another one.
func mainRoot(ctx context.Context, root string) string {
	repo, err := git.Open(root)
	if err != nil {
		return ""
	}
	common, err := repo.Line(ctx, "rev-parse", "--git-common-dir")
	if err != nil || filepath.Base(common) != ".git" {
		return ""
	}
	mainTop := filepath.Dir(project.Resolve(agent.JoinPath(root, common)))
	if mainTop == repo.Top() {
		return ""
	}
	return filepath.Join(mainTop, repo.Prefix())
}

// followWorktrees plans the git hook that gives each new worktree the personal
// hooks, which git does not carry there. Someone else's git hook is left alone.
func (p *Plan) followWorktrees(chosen []*agent.Client) error {
	needed := slices.ContainsFunc(chosen, func(client *agent.Client) bool {
		personal := p.journal[client.Files(inScope(p.target, agent.Personal))[0].Path].Scope == agent.Personal
		return personal && !client.Setup.FollowsWorktrees
	})
	if !needed || p.repo.hooksDir == "" || p.target.MainRoot != "" {
		return nil
	}
	path := filepath.Join(p.repo.hooksDir, "post-checkout")
	command := text.ShellQuote(filepath.ToSlash(p.target.Program)) + " init --inherit"
	current, err := readFile(path)
	ownFolder := project.Resolve(path) == filepath.Join(p.repo.top, ".git", "hooks", "post-checkout")
	if err != nil || !ownFolder || current != nil && !bytes.Contains(current, []byte(agent.Generated)) {
		if !bytes.Contains(current, []byte(" init --inherit")) {
			p.step("for new git worktrees to get your hooks, have %s run: %s", p.Display(path), command)
		}
		return nil
	}
	script := "#!/bin/sh\n# " + agent.Generated + "\n" +
		"case $1 in *[!0]*) exit 0 ;; esac # Only a new worktree has no earlier commit.\n" + command + " || true\n"
	file := agent.File{Path: path, Content: []byte(script), Executable: true}
	return p.put(part{Purpose: "gives new worktrees your hooks", Scope: agent.User, file: file})
}

// Inherit plans, for the target's worktree, the personal hooks that init put into
// the main one. It writes no configuration and trusts nothing.
func Inherit(ctx context.Context, request Request) (*Plan, error) {
	plan, err := newPlan(ctx, request.Target)
	if err != nil {
		return nil, err
	}
	mainTop := mainRoot(ctx, plan.repo.top)
	for _, path := range slices.Sorted(maps.Keys(plan.journal)) {
		entry := plan.journal[path]
		client, err := clients.Named(entry.Client)
		if mainTop == "" || err != nil || entry.Scope != agent.Personal || client.Setup.FollowsWorktrees {
			continue
		}
		for _, owner := range entry.Owners {
			dir, inside := fspath.Relative(mainTop, owner)
			if !inside || mainRoot(ctx, owner) != "" || !fspath.Exists(owner) {
				continue
			}
			plan.target.Root, plan.target.Program = filepath.Join(plan.repo.top, dir), entry.Program
			file := client.Files(plan.target)[0]
			if !fspath.Exists(plan.target.Root) || plan.tracked(file.Path) {
				continue
			}
			if err := plan.put(hooksIn(file, client, plan.target)); err != nil {
				return nil, err
			}
		}
	}
	return plan, plan.updateExcludes()
}
