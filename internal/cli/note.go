package cli

import (
	"context"
	"errors"
)

type noteCmd struct{}

func (*noteCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
