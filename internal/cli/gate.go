package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/gate/stream"
)

type gateCmd struct {
	Explain bool     `help:"Show the facts and the gates behind each decision."`
	Format  string   `enum:"auto,text,json" default:"auto" help:"Output format: text, json, or auto for text on a terminal."`
	Command []string `arg:"" optional:"" passthrough:"partial" help:"A command line in quotes, or a command's words after --."`
}

func (c *gateCmd) Run(ctx context.Context, a *app) error {
	answerer := stream.Answerer{
		Dir: a.dir, Scope: os.Getenv("GATEPOST_SCOPE"), Catalog: a.catalog, Explain: c.Explain,
		Text: c.Format == "text" || c.Format == "auto" && isTerminal(a.stdout),
		Out:  bufio.NewWriterSize(a.stdout, 64<<10), Errors: a.stderr,
	}
	var err error
	if len(c.Command) == 0 {
		err = answerer.AnswerLines(ctx, a.stdin)
	} else {
		err = c.answerCommand(ctx, &answerer)
	}
	switch {
	case err != nil:
		return err
	case answerer.Undecided:
		return undecided
	case answerer.Stopped:
		return objected
	}
	return nil
}

// answerCommand takes one argument as a whole command line, and several as the
// words of one command.
func (c *gateCmd) answerCommand(ctx context.Context, answerer *stream.Answerer) error {
	words := c.Command
	if words[0] == "--" {
		words = words[1:]
	}
	line, err := gate.Join(words)
	switch {
	case len(words) == 0:
		return errors.New("no command follows --")
	case len(words) == 1:
		line = words[0]
	case err != nil:
		return fmt.Errorf("read the command: %w", err)
	}
	call := event.Event{Kind: event.BeforeTool, Tool: event.Shell, Args: map[string]any{"command": line}}
	return answerer.Answer(ctx, call)
}
