package cli

import (
	"context"
	"errors"
)

type hookCmd struct{}

func (*hookCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
