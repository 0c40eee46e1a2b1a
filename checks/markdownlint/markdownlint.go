// Package markdownlint provides the lint.markdown check.
package markdownlint

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the lint.markdown check.
var Check = &checks.Check{Name: "lint.markdown", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
