package cli

import (
	"context"
	"errors"
)

type gateCmd struct{}

func (*gateCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
