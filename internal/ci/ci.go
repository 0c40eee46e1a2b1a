// Package ci gates and checks a change before, or just after, it is merged.
//
// Each changed file goes to the gate as a write or a delete, and then to the
// checks. Configuration and gates come from the base, and so do the checks' own
// settings until a person approves the change, so it cannot loosen the rules
// that judge it. Personal settings are never read.
//
// A base that cannot be found is an error, never an empty change.
package ci

import (
	"context"
	"fmt"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Request says which change to judge.
type Request struct {
	// Dir is the working folder, from which the project is found.
	Dir     string
	Trigger Trigger
	// Catalog holds the checks that rules may name.
	Catalog []*checks.Check
	// Base, if set, is the branch or commit to compare with, in place of the trigger's.
	Base string
	// Approved, if set, is a commit that the caller knows a person to have approved.
	Approved string
	// Checks is handed to the runner, once the project and the change are filled in.
	Checks runner.Request
}

// Run judges the change. An error means that it could not decide.
func Run(ctx context.Context, req Request) (*Outcome, error) {
	if req.Trigger.Kind == Whole && req.Base == "" {
		return runWhole(ctx, req, "Checked the whole project.")
	}
	repo, err := open(req.Dir, req.Trigger)
	if err != nil {
		return nil, fmt.Errorf("the change is unknown: %w", err)
	}
	defer repo.Close()
	base, err := findBase(ctx, repo, req.Trigger, req.Base)
	if err != nil {
		return nil, err
	}
	if base.tip == "" {
		return runWhole(ctx, req, "Checked the whole project, as there is no earlier commit to compare with.")
	}
	c, err := loadChange(ctx, repo, base, req)
	if err != nil {
		return nil, err
	}
	defer c.repo.Close()
	// HEAD is the base itself, so an empty change may be an accident.
	if c.fork == c.head && len(c.gated) == 0 {
		switch {
		case req.Trigger.Kind == Proposal && req.Trigger.Head != c.head:
			return nil, fmt.Errorf("the checkout is the base %.12s and holds none of the change; "+
				"leave the checkout's ref at its default", c.head)
		case req.Trigger.Kind != Local || req.Base == "":
			return runWhole(ctx, req, "Checked the whole project, as nothing differs from the base.")
		}
	}
	return runChange(ctx, req, c)
}

func open(dir string, trigger Trigger) (*git.Repo, error) {
	repo, err := git.Open(dir)
	if err == nil {
		repo.Online = trigger.MayFetch
	}
	return repo, err
}

// runWhole checks the project as it stands, under its own settings.
func runWhole(ctx context.Context, req Request, note string) (*Outcome, error) {
	root := project.Find(req.Dir)
	own, err := loadSettings(root, nil, req.Catalog)
	if err != nil {
		return nil, err
	} else if own.err != nil {
		return nil, own.err
	}
	if repo, err := open(root, req.Trigger); err == nil {
		defer repo.Close()
		if req.Checks.Leftovers, err = leftovers(ctx, repo, req.Trigger); err != nil {
			return nil, err
		}
	}
	out := &Outcome{Notes: []string{note}}
	if err := out.check(ctx, req.forRunner(root, own, nil)); err != nil {
		return nil, err
	}
	out.observe(own.config.Mode == config.Observe)
	out.add(testPolicies(ctx, root, own.config))
	return out, nil
}

func runChange(ctx context.Context, req Request, c *change) (*Outcome, error) {
	out := &Outcome{Notes: []string{c.describe()}}
	req.Checks.Leftovers = c.leftovers
	judging, err := loadSettings(c.root, c.repo.FS(c.tip), req.Catalog)
	if err != nil {
		return nil, err
	}
	proposed, err := loadSettings(c.root, nil, req.Catalog)
	if err != nil {
		return nil, err
	}
	governing := slices.Concat(judging.paths(), proposed.paths())
	changesSettings := c.touches(governing)
	if judging.err != nil && !changesSettings {
		return nil, fmt.Errorf("the base's settings are broken, and this change does not repair them: %w", judging.err)
	}
	// The gate and the forge are asked first: the checks may run the change's code.
	verdicts, err := decide(ctx, c, judging.gate, governing, req.Checks.Env.Now)
	if err != nil {
		return nil, err
	}
	managedObjects := judging.managedObjects(verdicts)
	objectToCheckChanges(verdicts, runner.CheckChanges(req.forRunner(c.root, judging, c.Change)))
	signOff := seekApproval(ctx, req, c.head, judging.config, verdicts)

	if judging.absent && !proposed.absent || judging.err != nil {
		rules := "The base has no usable settings, so the defaults apply until the change's own are approved."
		if signOff.granted != "" && proposed.err == nil {
			judging, rules = proposed, "The base has no usable settings, so the change's own apply."
		}
		out.Notes = append(out.Notes, rules)
	}
	var validation step
	if changesSettings {
		validation = validate(ctx, c.root, proposed)
	}
	req.Checks.Approved = func(string) bool { return signOff.granted != "" }
	if err := out.check(ctx, req.forRunner(c.root, judging, c.Change)); err != nil {
		return nil, err
	}
	// A settings file that only another one names comes to light as the checks run.
	if objectToCheckChanges(verdicts, out.Unapproved) && !signOff.needed {
		if signOff = seekApproval(ctx, req, c.head, judging.config, verdicts); signOff.granted != "" {
			if err := out.check(ctx, out.Checked); err != nil {
				return nil, err
			}
		}
	}
	// Managed settings are read from the disk, so their mode may be the change's own.
	out.observe(judging.config.Mode == config.Observe && !managedObjects && !c.touches(judging.managedPaths()))
	out.add(validation, signOff.report(verdicts, c.credentialLines))
	out.Decisions, out.NeedsApproval = verdicts, signOff.needed && signOff.granted == ""
	return out, nil
}

// forRunner returns what is asked of the runner under some settings.
func (req Request) forRunner(root string, s *settings, change *checks.Change) runner.Request {
	if s.config.Hugo.Dir == "" {
		s.config.Hugo.Dir = onlySite(root, req.Dir)
	}
	asked := req.Checks
	asked.Env.Root, asked.Env.Settings, asked.Config, asked.Change = root, s.files, s.config, change
	asked.PrintOnly = true
	return asked
}
