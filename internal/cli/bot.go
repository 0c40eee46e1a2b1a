package cli

import (
	"context"
	"errors"
)

type botCmd struct{}

func (*botCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
