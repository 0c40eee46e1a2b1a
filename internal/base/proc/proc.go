// Package proc starts other programs. One started by [Run] or [Command] ends,
// with everything that it started, when its context does. No shell is involved.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// DefaultMaxOutput is how much of each output stream [Run] keeps by default.
const DefaultMaxOutput = 4 << 20

// pipeGrace is how long a finished program's children may keep its output open.
const pipeGrace = 500 * time.Millisecond

// Spec describes a program to run.
type Spec struct {
	// Argv is the program and its arguments. A relative program with a slash
	// is taken from Dir, and a bare name from PATH.
	Argv []string
	Dir  string
	// Env is added to this process's environment, as NAME=value.
	Env   []string
	Stdin io.Reader
	// MaxOutput bounds each output stream. Zero means [DefaultMaxOutput].
	MaxOutput int
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr []byte
	// Truncated says that lines are missing from the middle of a stream.
	Truncated bool
	ExitCode  int
}

// Run runs a program to its end. A non-zero exit status is not an error. An
// error means that the program did not start, was ended by a signal, or that
// ctx ended; the result then holds the output so far.
func Run(ctx context.Context, spec Spec) (Result, error) {
	if len(spec.Argv) == 0 {
		return Result{ExitCode: -1}, errors.New("no program to run")
	}
	stdout, stderr := newBounded(spec.MaxOutput), newBounded(spec.MaxOutput)
	cmd := Command(ctx, spec.Argv[0], spec.Argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = spec.Dir, spec.Stdin, stdout, stderr
	cmd.Env = append(cmd.Environ(), spec.Env...)
	start := time.Now()
	err := cmd.Run()
	if err != nil && cmd.Process != nil && time.Since(start) >= pipeGrace {
		_ = killTree(cmd.Process) // Stragglers may have held its output open.
	}
	result := Result{
		Stdout: stdout.bytes(), Stderr: stderr.bytes(),
		Truncated: stdout.truncated() || stderr.truncated(),
		ExitCode:  cmd.ProcessState.ExitCode(),
	}
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return result, fmt.Errorf("%s was stopped: %w", spec.Argv[0], ctx.Err())
	case errors.Is(err, exec.ErrWaitDelay), result.ExitCode > 0:
		return result, nil
	default:
		return result, fmt.Errorf("run %s: %w", spec.Argv[0], err)
	}
}

// Command is like [exec.CommandContext], but the end of ctx ends the whole
// process tree. It is for callers that need pipes of their own.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	cmd.WaitDelay = pipeGrace
	return cmd
}

// Detach starts a program that outlives this process and holds none of its
// streams, so that a client waiting for a hook's output is not kept waiting.
// Only Argv, Dir and Env of spec apply.
func Detach(spec Spec) error {
	if len(spec.Argv) == 0 {
		return errors.New("no program to run")
	}
	cmd := exec.Command(spec.Argv[0], spec.Argv[1:]...)
	cmd.Dir, cmd.SysProcAttr = spec.Dir, ownSession()
	cmd.Env = append(cmd.Environ(), spec.Env...)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // Leaves no zombie if this process lives longer.
	return nil
}
