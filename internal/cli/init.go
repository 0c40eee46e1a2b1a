package cli

import (
	"context"
	"errors"
)

type initCmd struct{}

func (*initCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
