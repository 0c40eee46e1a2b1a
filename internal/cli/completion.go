package cli

import (
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/gatepost/gatepost/internal/cli/completion"
)

type completionCmd struct {
	Shell string   `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
	Word  []string `hidden:"" sep:"none" help:"Print what can complete the last of these words. The scripts use it."`
}

func (c *completionCmd) Run(parsed *kong.Context, a *app) error {
	if len(c.Word) == 0 {
		_, err := fmt.Fprint(a.stdout, completion.Script(c.Shell))
		return err
	}
	for _, candidate := range completion.Candidates(parsed.Model.Node, c.Word) {
		fmt.Fprintln(a.stdout, candidate)
	}
	return nil
}
