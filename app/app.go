// Package app is the whole gatepost program. A module outside this repository
// calls [Main] to build a gatepost with checks of its own.
package app

import (
	"errors"
	"fmt"
	"os"
	"strings"

	_ "github.com/gatepost/gatepost/app/internal/start" // It runs before the other initialisers.
	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/base/collector"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/cli"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// garbageAllowance spares a stream of calls, of which little stays live, a collection every few calls.
const garbageAllowance = 32 << 20

// Main runs gatepost with the built-in checks and the extra ones, and exits.
// It refuses to start if two checks have the same name.
func Main(extra ...*checks.Check) {
	catalog := append(builtin.All(), extra...)
	if err := validate(catalog); err != nil {
		fmt.Fprintln(os.Stderr, "gatepost: this program was built wrongly:", err)
		os.Exit(2)
	}
	version.Resolve()
	collector.Postpone(garbageAllowance)
	os.Exit(cli.Main(os.Args[1:], catalog))
}

func validate(catalog []*checks.Check) error {
	// Results use these names for findings about the settings and for the gate's objections.
	taken := map[string]bool{runner.ConfigCheck: true, runner.GateCheck: true}
	for _, check := range catalog {
		switch {
		case check == nil || check.Run == nil:
			return errors.New("a check has no Run function")
		case check.Name == "" || strings.Trim(check.Name, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "":
			return fmt.Errorf("the check name %q may hold only small letters, digits and . _ -", check.Name)
		case taken[check.Name]:
			return fmt.Errorf("two checks are named %q", check.Name)
		}
		taken[check.Name] = true
	}
	return nil
}
