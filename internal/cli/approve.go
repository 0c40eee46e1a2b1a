package cli

import (
	"context"
	"errors"
)

type approveCmd struct{}

func (*approveCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
