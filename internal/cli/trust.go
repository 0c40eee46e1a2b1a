package cli

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/trust"
)

type trustCmd struct {
	Yes    bool `short:"y" xor:"action" help:"Accept without asking."`
	Revoke bool `xor:"action" help:"Forget that the project was trusted."`
}

func (c *trustCmd) Run(a *app) error {
	root := project.Find(a.dir)
	if c.Revoke {
		if err := trust.Revoke(root); err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "%s is no longer trusted.\n", text.Line(root))
		return nil
	}
	review, err := trust.Pending(root, a.catalog)
	if err != nil {
		return err
	}
	if review.Trusted {
		fmt.Fprintf(a.stdout, "%s is trusted, and nothing has changed since.\n", text.Line(root))
		return nil
	}
	for _, change := range review.Changes {
		fmt.Fprintln(a.stdout, text.Terminal(describeChange(change)))
	}
	fmt.Fprintln(a.stdout, "In hooks, a trusted project may loosen the gate, run its commands and what Hugo\n"+
		"starts, add to the agent's context, and write or send where it says.")
	if !c.Yes {
		accepted, err := a.confirm(fmt.Sprintf("Trust %s?", text.Line(root)))
		if errors.Is(err, errNoTerminal) {
			return fmt.Errorf("%w; pass --yes to accept the above", err)
		} else if err != nil {
			return err
		}
		if !accepted {
			fmt.Fprintln(a.stdout, "Nothing changed.")
			return objected
		}
	}
	if err := review.Accept(); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "%s is trusted until this content changes.\n", text.Line(root))
	return nil
}

func describeChange(change trust.Change) string {
	name := text.Line(change.Name)
	if !utf8.ValidString(change.Before + change.After) {
		return name + " has changed; it is not UTF-8 text, so look at it yourself.\n"
	}
	if change.Before == change.After {
		return name + " is empty.\n"
	}
	return udiff.Unified(name+" (trusted)", name, change.Before, change.After)
}
