package cli

import (
	"fmt"
	"runtime"

	opa "github.com/open-policy-agent/opa/v1/version"

	"github.com/gatepost/gatepost/internal/base/version"
)

type versionCmd struct{}

func (*versionCmd) Run(a *app) error {
	name := version.Version
	if source := version.Source(); source != "" {
		name += ", from " + source
	}
	_, err := fmt.Fprintf(a.stdout, "gatepost %s (OPA %s, %s, %s/%s)\n",
		name, opa.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
