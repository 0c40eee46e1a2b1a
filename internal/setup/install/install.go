// Package install puts gatepost's hooks into clients' settings and takes them
// out again. It first makes a whole [Plan] and only then writes, so a file that
// cannot be merged stops the work before anything has changed. What others put
// into a file is never lost.
package install

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
)

// programName is how hooks that are shared between people run gatepost.
const programName = "gatepost"

// Request is what the person asked for.
type Request struct {
	Target agent.Target
	// Catalog holds the checks that rules may name.
	Catalog []*checks.Check
	// Clients is nil to mean those that are detected, or all of them for an undo.
	Clients []*agent.Client
	// GitHub asks for a workflow that runs the Action.
	GitHub bool
	// Import decides whether to take over context that a client already injects.
	Import func(found agent.Import, into string) bool
}

// NewTarget describes this machine and program, and the project that holds dir.
func NewTarget(ctx context.Context, dir string, scope agent.Scope) (agent.Target, error) {
	home, homeErr := os.UserHomeDir()
	program, programErr := os.Executable()
	// The entry on PATH may be a link that outlives an upgrade.
	if onPath, err := exec.LookPath(programName); err == nil && project.Resolve(onPath) == project.Resolve(program) {
		program = onPath
	}
	target := agent.Target{Scope: scope, Root: project.Find(dir), Home: home, Program: program, OS: runtime.GOOS}
	for _, kind := range []string{"dependencies", "devDependencies"} {
		pin := agent.ReadSetting(filepath.Join(target.Root, "package.json"), kind, programName)
		target.Pinned = target.Pinned || pin != nil
	}
	target.MainRoot = mainRoot(ctx, target.Root)
	target.InSubfolder = project.Resolve(dir) != target.Root
	return target, errors.Join(homeErr, programErr)
}

// Detect returns the clients that are on PATH or have left their folder in the
// project or the home folder.
func Detect(target agent.Target) (found []*agent.Client) {
	for _, client := range clients.Installable() {
		_, err := exec.LookPath(client.Setup.Program)
		hasFolder := func(dir string) bool { return fspath.Exists(filepath.Join(dir, client.Setup.Folder)) }
		if err == nil || hasFolder(target.Root) || hasFolder(target.Home) {
			found = append(found, client)
		}
	}
	return found
}

// Install plans the hooks and, for a project, its configuration.
func Install(ctx context.Context, request Request) (*Plan, error) {
	target := request.Target
	if target.Scope != agent.User && target.Root == project.Resolve(target.Home) {
		return nil, errors.New("the home folder is not a project; " +
			"run gatepost init in one, or add --user for hooks in every project")
	}
	plan, err := newPlan(ctx, target)
	if err != nil {
		return nil, err
	}
	if request.Clients == nil {
		if request.Clients = Detect(target); request.Clients == nil {
			plan.step("no agent was found here; name yours with gatepost init --agent NAME")
		}
	}
	if err := plan.configure(request); err != nil {
		return nil, err
	}
	hooked := map[*agent.Client]bool{}
	for _, client := range request.Clients {
		if client.Setup.Step != "" {
			plan.step("%s: %s", client.Title, client.Setup.Step)
		}
		if !hooked[client.Owner()] {
			if err := plan.hook(client); err != nil {
				return nil, err
			}
		}
		hooked[client.Owner()] = true
	}
	if err := errors.Join(plan.followWorktrees(request.Clients), plan.addCloudSetup(request.Clients)); err != nil {
		return nil, err
	}
	if request.GitHub {
		if err := plan.addWorkflow(); err != nil {
			return nil, err
		}
	}
	return plan, plan.updateExcludes()
}

// hook plans one client's hooks.
func (p *Plan) hook(client *agent.Client) error {
	target := p.targetFor(client)
	if _, err := exec.LookPath(programName); err != nil && target.Scope == agent.Shared && !target.Pinned {
		p.step("%s: put %s on PATH, or its shared hooks will refuse every tool call",
			client.Title, filepath.Dir(p.target.Program))
	}
	if target.Scope == agent.Shared && p.target.Scope != agent.Shared {
		return nil
	}
	for _, file := range client.Files(target) {
		if err := p.put(hooksIn(file, client, target)); err != nil {
			return err
		}
		for _, problem := range file.Rejected() {
			p.step("%s: %s; %s", client.Title, problem.Text, problem.Fix)
		}
	}
	return nil
}

// targetFor chooses where a client's hooks go. That is where the person asked,
// unless the project shares its own or personal ones cannot be kept out of git.
func (p *Plan) targetFor(client *agent.Client) agent.Target {
	wanted := inScope(p.target, p.target.Scope)
	shared, user := inScope(p.target, agent.Shared), inScope(p.target, agent.User)
	path := client.Files(wanted)[0].Path
	switch {
	case wanted.Scope == agent.User:
	case client.Setup.UserOnly:
		p.note("%s has no hooks for one project, so these are yours alone and apply in all its workspaces",
			client.Title)
		return user
	case wanted.Scope == agent.Shared:
	case intact(client, shared) && (!client.Setup.SharedNeedsTop || !wanted.InSubfolder):
		p.note("%s already has the project's shared hooks", client.Title)
		return shared
	case p.tracked(path) || !p.inProject(path) || present(client, shared) && client.Files(shared)[0].Path == path:
		p.note("%s is not yours alone, so the hooks for %s go into your own settings and apply in every project; "+
			"--shared puts them into that file", p.Display(path), client.Title)
		return user
	}
	return wanted
}

// inScope returns the target for another scope.
func inScope(target agent.Target, scope agent.Scope) agent.Target {
	target.Scope = scope
	if scope == agent.Shared {
		target.Program = programName
	}
	return target
}
