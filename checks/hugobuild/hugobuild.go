// Package hugobuild provides the hugo.build check.
package hugobuild

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the hugo.build check.
var Check = &checks.Check{Name: "hugo.build", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
