package cli

import (
	"context"

	"github.com/gatepost/gatepost/internal/session/approval"
)

type rejectCmd struct{ requestArg }

func (c *rejectCmd) Run(ctx context.Context, a *app) error {
	return a.answer(ctx, c.ID, approval.Rejected, "Refuse this action?")
}
