// Package frontmatter provides the frontmatter.valid check.
package frontmatter

import (
	"context"
	"errors"

	"github.com/gatepost/gatepost/checks"
)

// Check is the frontmatter.valid check.
var Check = &checks.Check{Name: "frontmatter.valid", Run: run}

func run(context.Context, *checks.Pass) error { return errors.ErrUnsupported }
