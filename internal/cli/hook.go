package cli

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/hook"
)

// hookCmd describes the command for help and completion. [app.hook] runs it.
type hookCmd struct {
	Agent string `placeholder:"NAME" help:"The client: claude, codex, opencode, openclaw, gemini, copilot, cursor or generic."`
	Event string `placeholder:"NAME" help:"The client's event, where the payload names none."`
	From  string `placeholder:"LABEL" help:"A label for the configuration that runs the hook, if several may."`
}

// isHook reports whether the arguments run the hook, as opposed to asking for its help.
func isHook(args []string) bool {
	if slices.Contains(args, "-h") || slices.Contains(args, "--help") {
		return false
	}
	for i := 0; i < len(args); i++ {
		if args[i] == "-C" || args[i] == "--directory" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i] == "hook"
		}
	}
	return false
}

// hook runs without the grammar of the other commands, which takes longer to
// build than a decision does, and because even a usage error has to be answered
// in the client's protocol.
func (a *app) hook(args []string) int {
	invocation := hook.Invocation{Catalog: a.catalog}
	var dir string
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&invocation.Agent, "agent", "", "")
	flags.StringVar(&invocation.Event, "event", "", "")
	flags.StringVar(&invocation.From, "from", "", "")
	flags.StringVar(&dir, "C", "", "")
	flags.StringVar(&dir, "directory", "", "")
	err := flags.Parse(args)
	if err == nil {
		err = flags.Parse(flags.Args()[1:])
	}
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q; use gatepost hook --agent NAME --event NAME", flags.Arg(0))
	}
	if err == nil {
		err = a.enter(dir)
	}
	invocation.Dir, invocation.Fault = a.dir, err

	reply := hook.Serve(context.Background(), invocation, a.stdin)
	fmt.Fprint(a.stdout, reply.Stdout)
	fmt.Fprint(a.stderr, reply.Stderr)
	return reply.Status
}
