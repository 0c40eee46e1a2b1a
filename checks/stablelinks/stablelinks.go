// Package stablelinks provides the links.stable check, which notices when a
// change takes a published address away.
package stablelinks

import (
	"context"
	_ "embed"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
)

//go:embed doc.md
var doc string

// Check is the links.stable check.
var Check = &checks.Check{
	Name:       "links.stable",
	Doc:        doc,
	Defaults:   site.ContentRules,
	AffectedBy: site.AffectedBy,
	Folders:    site.Sources,
	NoBaseline: true,
	Run: func(ctx context.Context, pass *checks.Pass) error {
		return site.Explain(pass, site.ReportMoves(ctx, pass))
	},
}
