// Package internallinks provides the links.internal check.
package internallinks

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the links.internal check.
var Check = &checks.Check{Name: "links.internal", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
