package cli

import (
	"context"
	"errors"
)

type statusCmd struct{}

func (*statusCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
