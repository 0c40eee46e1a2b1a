package cli

import (
	"context"
	"errors"
)

type finishCmd struct{}

func (*finishCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
