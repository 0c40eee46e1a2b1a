package cli

import (
	"context"
	"errors"
)

type checkCmd struct{}

func (*checkCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
