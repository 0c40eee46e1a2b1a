package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/setup/install"
)

type initCmd struct {
	Agent   []string `placeholder:"NAME" help:"The agents to set up. By default, those that are found."`
	Shared  bool     `xor:"scope" help:"Write hooks to commit, for everyone who clones the project."`
	User    bool     `xor:"scope" help:"Write hooks into your own settings, for every project."`
	Managed bool     `xor:"scope" help:"Print the hook settings that an administrator installs for everyone on a machine."`
	Inherit bool     `xor:"scope" help:"In a git worktree, copy your hooks from the main one, and do nothing else."`
	GitHub  bool     `name:"github" help:"Also write a workflow that checks pull requests."`
	DryRun  bool     `help:"Show what would change, and change nothing."`
	Undo    bool     `help:"Take out what init put in."`
	Yes     bool     `short:"y" help:"Import OpenClaw's system-prompt-enhancer entries without asking."`
}

func (c *initCmd) Run(ctx context.Context, a *app) error {
	request, err := c.request(ctx, a)
	if err != nil {
		return err
	}
	if c.Managed {
		return c.printManaged(a, request)
	}
	makePlan := install.Install
	if c.Undo {
		makePlan = install.Undo
	} else if c.Inherit {
		makePlan = install.Inherit
	}
	plan, err := makePlan(ctx, request)
	if err == nil && !c.DryRun {
		err = plan.Apply()
	}
	if err != nil {
		return err
	}
	if !c.Undo && !c.DryRun && !c.Inherit {
		plan.Steps = append(plan.Steps, a.lastSteps(request.Target)...)
	}
	c.print(a, plan)
	return nil
}

func (c *initCmd) request(ctx context.Context, a *app) (install.Request, error) {
	scope := agent.Personal
	if c.Shared {
		scope = agent.Shared
	} else if c.User {
		scope = agent.User
	}
	target, targetErr := install.NewTarget(ctx, a.dir, scope)
	chosen, namesErr := installable(c.Agent)
	offer := func(found agent.Import, into string) bool {
		if c.Yes || c.DryRun {
			return c.Yes
		}
		agreed, _ := a.confirm(text.Line(fmt.Sprintf("Import the entries of %s into %s?", found.Source, into)))
		return agreed
	}
	request := install.Request{Target: target, Catalog: a.catalog, Clients: chosen, GitHub: c.GitHub, Import: offer}
	return request, errors.Join(targetErr, namesErr)
}

// printManaged names each file on standard error, so that one agent's settings
// can be sent straight into a file.
func (c *initCmd) printManaged(a *app, request install.Request) error {
	if c.Undo || c.GitHub {
		return errors.New("--managed only prints settings, so it does not go with --undo or --github")
	}
	chosen := request.Clients
	if chosen == nil {
		chosen = clients.Installable()
	}
	for _, client := range chosen {
		path, content, ok := install.Managed(client, request.Target)
		if ok {
			fmt.Fprintf(a.stderr, "%s: merge this into %s\n", client.Title, path)
			fmt.Fprintf(a.stdout, "%s", content)
		} else if request.Clients != nil {
			return fmt.Errorf("%s has no managed hooks; have each person run gatepost init --user", client.Title)
		}
	}
	return nil
}

// installable returns the named clients, each once.
func installable(names []string) (chosen []*agent.Client, err error) {
	for _, name := range names {
		client, err := clients.Named(strings.ToLower(strings.TrimSpace(name)))
		if err != nil {
			return nil, err
		}
		if client.Setup == nil {
			return nil, fmt.Errorf("%s has no settings to install into; "+
				"have your platform run gatepost hook --agent %[1]s", client.Name)
		}
		if !slices.Contains(chosen, client) {
			chosen = append(chosen, client)
		}
	}
	return chosen, nil
}

func (a *app) lastSteps(target agent.Target) (steps []string) {
	switch settings, err := trust.Load(target.Root, a.catalog); {
	case err != nil:
		steps = append(steps, "correct the configuration, as tool calls are stopped until then: "+err.Error())
	case len(settings.HeldBack) > 0:
		heldBack := strings.Join(settings.HeldBack, ", ")
		steps = append(steps, "run gatepost trust to read and accept the project's "+heldBack)
	}
	return append(steps, "restart any agent that is running, and run gatepost doctor")
}

func (c *initCmd) print(a *app, plan *install.Plan) {
	say := func(format string, args ...any) { fmt.Fprintln(a.stdout, text.Line(fmt.Sprintf(format, args...))) }
	for _, change := range plan.Changes {
		verb := "update"
		if change.Before == nil {
			verb = "create"
		} else if change.After == nil {
			verb = "remove"
		}
		if !c.DryRun {
			say("%sd %s (%s)", verb, plan.Display(change.Path), change.Purpose)
			continue
		}
		say("would %s %s (%s)", verb, plan.Display(change.Path), change.Purpose)
		if verb == "update" {
			fmt.Fprint(a.stdout, changedLines(change))
		}
	}
	if len(plan.Changes) == 0 {
		say("nothing to change")
	}
	for _, note := range plan.Notes {
		say("note: %s", note)
	}
	if len(plan.Steps) > 0 {
		fmt.Fprintln(a.stdout, "\nLeft to you:")
	}
	for _, step := range plan.Steps {
		say("- %s", step)
	}
}

// changedLines shows no lines around a change, since settings hold credentials.
func changedLines(change install.Change) string {
	before := strings.ReplaceAll(string(change.Before), "\r\n", "\n")
	after := strings.ReplaceAll(string(change.After), "\r\n", "\n")
	var shown strings.Builder
	for line := range strings.Lines(udiff.Unified("", "", before, after)) {
		if (line[0] == '+' || line[0] == '-') && line != "+++ \n" && line != "--- \n" {
			shown.WriteString("    " + line)
		}
	}
	return text.Terminal(secret.Redact(shown.String()))
}
