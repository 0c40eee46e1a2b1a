// Command gatepost-hugo holds the libraries that are slow to start: Hugo, the
// parsers of configuration files, and OPA's bundle reader and test runner.
// gatepost starts it when it needs one; it is not meant to be run by hand.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // A site's time zone must load where the system has no database.

	"github.com/gatepost/gatepost/checks/policyfile"
	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/gate/policytest"
	"github.com/gatepost/gatepost/internal/gate/policytest/testrun"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/parse"
	"github.com/gatepost/gatepost/internal/hugo/server"
	"github.com/gatepost/gatepost/internal/hugo/wire"
	"github.com/gatepost/gatepost/internal/policy"
	"github.com/gatepost/gatepost/internal/policy/bundlefile"
)

func main() {
	version.Resolve()
	if len(os.Args) == 2 && (os.Args[1] == "version" || os.Args[1] == "--version") {
		fmt.Printf("gatepost-hugo %s, with Hugo %s\n", version.Version, embedded.Version())
		return
	}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "gatepost-hugo:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	responses := os.Stdout
	os.Stdout = os.Stderr // Whatever a library prints must not garble a response.
	if jobs := handlers(); len(args) == 2 && jobs[args[0]] != nil {
		if err := matchVersion(args[1]); err != nil {
			return err
		}
		return jobs[args[0]](os.Stdin, responses)
	}
	var launch wire.Launch
	if len(args) != 1 || json.Unmarshal([]byte(args[0]), &launch) != nil {
		return errors.New("gatepost starts this program; run `gatepost check`")
	}
	if err := matchVersion(launch.Version); err != nil {
		return err
	}
	if launch.AddressFile == "" {
		return server.Once(context.Background(), launch.Options, os.Stdin, responses)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return server.Warm(ctx, launch.Options, launch.AddressFile, launch.Prepare)
}

func handlers() second.Handlers {
	jobs := second.Handlers{}
	parse.AddTo(jobs)
	policy.Unpack.Handle(jobs, bundlefile.Unpack)
	policytest.Job.Handle(jobs, func(options policytest.Options) (*policytest.Report, error) {
		return testrun.Run(context.Background(), options, policy.Parsing{Parse: policyfile.Parse})
	})
	return jobs
}

func matchVersion(caller string) error {
	if caller != version.Version {
		return fmt.Errorf("this is version %s, but gatepost is %s; install the two together", version.Version, caller)
	}
	return nil
}
