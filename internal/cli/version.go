package cli

import (
	"context"
	"errors"
)

type versionCmd struct{}

func (*versionCmd) Run(context.Context, *app) error { return errors.ErrUnsupported }
