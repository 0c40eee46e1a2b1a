package cli

import (
	"context"
	"errors"
)

type logCmd struct{}

func (*logCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
