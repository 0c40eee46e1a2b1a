package cli

import (
	"context"
	"errors"
)

type testCmd struct{}

func (*testCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
