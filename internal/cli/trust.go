package cli

import (
	"context"
	"errors"
)

type trustCmd struct{}

func (*trustCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
