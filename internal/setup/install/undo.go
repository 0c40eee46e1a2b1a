package install

import (
	"context"
	"maps"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/checksum"
)

// Undo plans the removal of what init did for the project, or for the person if
// that is the scope. With Clients it removes only their hooks.
func Undo(ctx context.Context, request Request) (*Plan, error) {
	plan, err := newPlan(ctx, request.Target)
	if err != nil {
		return nil, err
	}
	chosen := request.Clients
	if chosen == nil {
		chosen = clients.Installable()
	}
	for _, client := range chosen {
		if client != client.Owner() && slices.Contains(chosen, client.Owner()) {
			continue
		}
		if err := plan.unhook(client); err != nil {
			return nil, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(plan.journal)) {
		entry := plan.journal[path]
		if request.Clients == nil && entry.Client == "" && slices.Contains(entry.Owners, plan.owner()) {
			entry.file.Path = path
			if err := plan.take(entry.part); err != nil {
				return nil, err
			}
		}
	}
	return plan, plan.updateExcludes()
}

// unhook removes the hooks that the journal credits to the plan's owner, and
// those in the scope that was asked for, whoever wrote them.
func (p *Plan) unhook(client *agent.Client) error {
	done := map[string]bool{}
	for _, scope := range agent.Scopes() {
		target := inScope(p.target, scope)
		asked := scope == p.target.Scope && (scope == agent.User || !client.Setup.UserOnly) && present(client, target)
		for _, file := range client.Files(target) {
			owned := slices.Contains(p.journal[file.Path].Owners, p.owner())
			mayChange := scope == agent.User ||
				p.inProject(file.Path) && (scope == agent.Shared || !p.tracked(file.Path))
			if done[file.Path] || !owned && (!asked || !mayChange) {
				continue
			}
			done[file.Path] = true
			if err := p.take(hooksIn(file, client, target)); err != nil {
				return err
			}
		}
	}
	return nil
}

// take plans the removal of a part, unless another project still wants it.
func (p *Plan) take(part part) error {
	path := part.file.Path
	entry := p.journal[path]
	entry.Owners = slices.DeleteFunc(slices.Clone(entry.Owners), func(owner string) bool { return owner == p.owner() })
	if len(entry.Owners) > 0 && p.target.Scope != agent.User {
		p.journal[path] = entry
		p.note("%s stays, as other projects rely on it; gatepost init --user --undo removes it", p.Display(path))
		return nil
	}
	if part.Client == "" && entry.Created && p.target.Scope == agent.Personal && p.tracked(path) {
		p.note("%s stays, as git tracks it and others may rely on it; --undo --shared removes it", p.Display(path))
		return nil
	}
	current, err := readFile(path)
	if err != nil {
		return p.failed(path, err)
	}
	original, err := entry.restore(part, current)
	if err != nil {
		return p.failed(path, err)
	}
	if part.Client == "" && current != nil && entry.Written != checksum.Of(current) {
		p.note("%s stays, as it was edited after init wrote it", p.Display(path))
	}
	p.hide(path, false)
	delete(p.journal, path)
	p.change(Change{Path: path, Before: current, After: original, Purpose: part.purpose(), keep: entry.Within})
	return nil
}
