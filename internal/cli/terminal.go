package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"

	"golang.org/x/term"
)

var errNoTerminal = errors.New("this needs an answer from a person, and standard input is not a terminal")

// isTerminal reports whether a standard stream is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// confirm asks the person a yes-or-no question. Only a terminal can answer, so
// a pipe cannot stand in for them.
func (a *app) confirm(question string) (bool, error) {
	if !isTerminal(a.stdin) {
		return false, errNoTerminal
	}
	fmt.Fprintf(a.stdout, "%s [y/N] ", question)
	answer, err := bufio.NewReader(a.stdin).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", nil
}

// agree asks the question, and ends the command unless the answer is yes.
func (a *app) agree(question string) error {
	yes, err := a.confirm(question)
	if err != nil || yes {
		return err
	}
	fmt.Fprintln(a.stdout, "Nothing was changed.")
	return objected
}

func terminalWidth(w io.Writer) (columns int, isTerminal bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	return columns, err == nil
}

// progressLine keeps the running checks' names on one line of a terminal, and
// clears it when none is left. It is nil if w is no terminal.
func progressLine(w io.Writer) func(running []string) {
	columns, ok := terminalWidth(w)
	if !ok || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return func(running []string) {
		line := ""
		if len(running) > 0 {
			line = text.Clip(text.Line("checking "+strings.Join(running, ", ")), cmp.Or(columns, 80)-1)
		}
		fmt.Fprint(w, "\r\x1b[K", line)
	}
}

// progressBar draws on a terminal. Elsewhere draw is nil.
func progressBar(w io.Writer) (draw func(done, total int64), erase func()) {
	if _, ok := terminalWidth(w); !ok || os.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	const width = 25
	shown := -1
	return func(done, total int64) {
		if percent := int(min(100*done/max(total, 1), 100)); percent != shown {
			shown = percent
			fmt.Fprintf(w, "\r[%-*s] %d%%", width, strings.Repeat("=", percent*width/100), percent)
		}
	}, func() { fmt.Fprint(w, "\r\x1b[K") }
}
