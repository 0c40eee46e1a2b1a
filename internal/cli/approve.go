package cli

import (
	"context"
	"fmt"

	"github.com/gatepost/gatepost/internal/session/approval"
)

// requestArg is the argument of the commands that answer a request.
type requestArg struct {
	ID string `arg:"" help:"The request's id, or the id of a run with one pending request."`
}

type approveCmd struct{ requestArg }

func (c *approveCmd) Run(ctx context.Context, a *app) error {
	return a.answer(ctx, c.ID, approval.Approved, "Let this action through once?")
}

// answer shows a request, asks the question and stores the answer.
func (a *app) answer(ctx context.Context, id string, answer approval.Status, question string) error {
	request, err := approval.Find(id)
	if err != nil {
		return err
	}
	if err := request.Accepts(answer); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, request)
	if err := a.agree(question); err != nil {
		return err
	}
	if err := request.Answer(ctx, answer, byTerminal); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Request %s is %s. That takes effect when the agent tries the action again.\n",
		request.ID, answer)
	return nil
}

const byTerminal = "the terminal"
