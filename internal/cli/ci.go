package cli

import (
	"context"
	"errors"
)

type ciCmd struct{}

func (*ciCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
