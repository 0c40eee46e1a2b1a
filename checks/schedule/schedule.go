// Package schedule provides the frontmatter.date_matches_schedule check.
package schedule

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the frontmatter.date_matches_schedule check.
var Check = &checks.Check{Name: "frontmatter.date_matches_schedule", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
