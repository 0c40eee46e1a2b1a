// Package builtin is the registry of the checks that ship with gatepost.
package builtin

import (
	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/command"
	"github.com/gatepost/gatepost/checks/diffclean"
	"github.com/gatepost/gatepost/checks/externallinks"
	"github.com/gatepost/gatepost/checks/frontmatter"
	"github.com/gatepost/gatepost/checks/hugobuild"
	"github.com/gatepost/gatepost/checks/internallinks"
	"github.com/gatepost/gatepost/checks/markdownlint"
	"github.com/gatepost/gatepost/checks/policychange"
	"github.com/gatepost/gatepost/checks/policyfile"
	"github.com/gatepost/gatepost/checks/schedule"
	"github.com/gatepost/gatepost/checks/stablelinks"
	"github.com/gatepost/gatepost/checks/terraformplan"
	"github.com/gatepost/gatepost/checks/testsintact"
)

// All returns every built-in check, in the order of the manual.
func All() []*checks.Check {
	return []*checks.Check{
		frontmatter.Check,
		schedule.Check,
		internallinks.Check,
		stablelinks.Check,
		externallinks.Check,
		hugobuild.Check,
		markdownlint.Check,
		diffclean.Check,
		testsintact.Check,
		policyfile.Check,
		policychange.Check,
		terraformplan.Check,
		command.Check,
	}
}
