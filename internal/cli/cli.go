// Package cli is the command line. Each command has a file of its own, which
// turns flags into a call of the engine and prints the result.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/config"
)

// commands is the grammar, and the registry of commands.
type commands struct {
	Dir string `short:"C" name:"directory" placeholder:"DIR" help:"Run as if started in DIR."`

	Init       initCmd       `cmd:"" group:"Set up" help:"Write gatepost.yaml and install the agents' hooks."`
	Doctor     doctorCmd     `cmd:"" group:"Set up" help:"Prove that the installed hooks work."`
	Trust      trustCmd      `cmd:"" group:"Set up" help:"Show the project's configuration and policy, and accept them."`
	Completion completionCmd `cmd:"" group:"Set up" help:"Print a shell completion script."`
	Version    versionCmd    `cmd:"" group:"Set up" help:"Print the version."`

	Gate   gateCmd   `cmd:"" group:"Decide and verify" help:"Decide a shell command, or JSON events from standard input."`
	Check  checkCmd  `cmd:"" group:"Decide and verify" help:"Run the matching checks on files."`
	CI     ciCmd     `cmd:"" group:"Decide and verify" name:"ci" help:"Gate and check a change."`
	Test   testCmd   `cmd:"" group:"Decide and verify" help:"Run the project's policy tests."`
	Replay replayCmd `cmd:"" group:"Decide and verify" help:"Show which past calls the present policy would stop."`
	Hook   hookCmd   `cmd:"" group:"Decide and verify" help:"Handle one agent payload from standard input."`

	Status  statusCmd  `cmd:"" group:"Runs" help:"Show runs, or one run's timeline."`
	Note    noteCmd    `cmd:"" group:"Runs" help:"Add a goal, decision, blocker or next step to the run."`
	Approve approveCmd `cmd:"" group:"Runs" help:"Let a stopped action through once."`
	Reject  rejectCmd  `cmd:"" group:"Runs" help:"Refuse a stopped action."`
	Allow   allowCmd   `cmd:"" group:"Runs" help:"Turn a stopped action into a lasting exception."`
	Undo    undoCmd    `cmd:"" group:"Runs" help:"Bring back what a call deleted or overwrote."`
	Finish  finishCmd  `cmd:"" group:"Runs" help:"End a run whose client never says that it ended."`
	Report  reportCmd  `cmd:"" group:"Runs" help:"Show what the runs published, and what was stopped."`
	Log     logCmd     `cmd:"" group:"Runs" help:"Work with the ledger."`
	Bot     botCmd     `cmd:"" group:"Runs" help:"Answer Telegram commands and buttons."`
	Send    sendCmd    `cmd:"" group:"Runs" help:"Deliver the queued notifications."`

	PinnedHugo pinnedHugoCmd `cmd:"" hidden:"" help:"Print the version of Hugo that the site pins."`
}

// app is what every command's Run method receives, beside a context.
type app struct {
	// catalog holds the checks that rules may name.
	catalog []*checks.Check
	// dir is the working folder, after -C.
	dir            string
	stdin          io.Reader
	stdout, stderr io.Writer
}

// load finds the project and reads its configuration as it stands.
func (a *app) load() (root string, cfg *config.Config, err error) {
	root = project.Find(a.dir)
	cfg, err = config.Load(root, a.catalog)
	return root, cfg, err
}

func (a *app) printJSON(value any) error { return text.JSONEncoder(a.stdout, "  ").Encode(value) }

// exitStatus ends a command that has already said why.
type exitStatus int

// The statuses other than success. Any other error also gives undecided.
const (
	objected  exitStatus = 1
	undecided exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs gatepost with the arguments after the program's name and the checks
// that rules may name, and returns its exit status.
func Main(args []string, catalog []*checks.Check) int {
	a := &app{catalog: catalog, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	if isHook(args) {
		return a.hook(args)
	}
	err := a.run(args)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		fmt.Fprintf(a.stderr, "gatepost: %v\n", err)
		return int(undecided)
	}
	return 0
}

func (a *app) run(args []string) error {
	var grammar commands
	parser, err := kong.New(&grammar, kong.Name("gatepost"), kong.Writers(a.stdout, a.stderr),
		kong.Description("Gate what AI agents do, and verify the files they change."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see gatepost --help)", err)
	}
	if err := a.enter(grammar.Dir); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	parsed.BindTo(ctx, (*context.Context)(nil))
	return parsed.Run(a)
}

// enter changes to dir, if one is given, and notes the working folder.
func (a *app) enter(dir string) (err error) {
	if dir != "" {
		if err := os.Chdir(dir); err != nil {
			return err
		}
	}
	a.dir, err = os.Getwd()
	return err
}
