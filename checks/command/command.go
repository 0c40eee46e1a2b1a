// Package command provides the command check.
package command

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the command check.
var Check = &checks.Check{Name: "command", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
