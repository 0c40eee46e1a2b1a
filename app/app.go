// Package app is the whole gatepost program. A module outside this repository
// calls [Main] to build a gatepost with checks of its own.
package app

import (
	"os"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/cli"
)

// Main runs gatepost with the built-in checks and the extra ones, and exits.
func Main(extra ...*checks.Check) {
	os.Exit(cli.Main(os.Args[1:], append(builtin.All(), extra...)))
}
