// Package diffclean provides the diff.clean check.
package diffclean

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the diff.clean check.
var Check = &checks.Check{Name: "diff.clean", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
