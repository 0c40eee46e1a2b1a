package cli

import (
	"context"
	"errors"
)

type sendCmd struct{}

func (*sendCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
