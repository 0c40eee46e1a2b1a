package sitetest

import (
	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/internal/config"
)

// Binary sets hugo.binary.
func Binary(program string) checktest.Option {
	return checktest.Env(func(env *checks.Env) {
		env.Sections = (&config.Config{Hugo: config.Hugo{Binary: program}}).Sections()
	})
}
