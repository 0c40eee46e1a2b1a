package cli

import (
	"context"
	"errors"
)

type rejectCmd struct{}

func (*rejectCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
