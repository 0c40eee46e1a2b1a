// Package terraformplan provides the terraform.plan check.
package terraformplan

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the terraform.plan check.
var Check = &checks.Check{Name: "terraform.plan", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
