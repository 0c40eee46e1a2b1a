// Package externallinks provides the links.http_status_is_200 check.
package externallinks

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the links.http_status_is_200 check.
var Check = &checks.Check{Name: "links.http_status_is_200", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
