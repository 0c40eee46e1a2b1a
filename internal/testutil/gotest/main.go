// Command gotest runs go test with its arguments, and lists the tests that were
// skipped. With CI set it fails if there are any, because a test that did not run
// has not passed.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "gotest:", err)
		os.Exit(1)
	}
}

func run() error {
	test := exec.Command("go", append([]string{"test", "-json"}, os.Args[1:]...)...)
	test.Stderr = os.Stderr
	events, err := test.StdoutPipe()
	if err == nil {
		err = test.Start()
	}
	if err != nil {
		return err
	}
	err = report(os.Stdout, events, os.Getenv("CI") != "")
	_, _ = io.Copy(os.Stdout, events) // What could not be read as events.
	return errors.Join(err, test.Wait())
}

// report prints each package's result, and the output of the tests that did not pass.
func report(out io.Writer, events io.Reader, strict bool) error {
	type test struct{ Package, Test string }
	running, skipped := map[test][]string{}, 0
	for decoder := json.NewDecoder(events); decoder.More(); {
		var event struct {
			test
			Action, Output string
		}
		if err := decoder.Decode(&event); err != nil {
			return err
		}
		switch {
		case event.Test == "" && event.Output != "PASS\n":
			fmt.Fprint(out, event.Output)
		case event.Test == "" || strings.HasPrefix(event.Output, "=== "):
		case event.Action == "output":
			running[event.test] = append(running[event.test], event.Output)
		case event.Action == "skip":
			skipped++
			fallthrough
		case event.Action == "fail":
			fmt.Fprint(out, strings.Join(running[event.test], ""))
			fallthrough
		case event.Action == "pass":
			delete(running, event.test)
		}
	}
	for _, output := range running { // A crash or a timeout ended these.
		fmt.Fprint(out, strings.Join(output, ""))
	}
	if strict && skipped > 0 {
		return fmt.Errorf("%d tests were skipped, and with CI set none may be", skipped)
	}
	return nil
}
