package cli

import (
	"context"
	"errors"
)

type allowCmd struct{}

func (*allowCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
