package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gatepost/gatepost/checks"
)

// grace is how long a check may take to return once its time is up.
const grace = time.Second

// outcome is how an attempt ended. Its Examined is sorted.
type outcome struct {
	checks.Outcome
	// err says why the check broke, and cutShort that its time ran out.
	err      error
	cutShort bool
	// elsewhere holds the errors that are left to another check to report.
	elsewhere []checks.Finding
}

func (o *outcome) errors() []checks.Finding {
	return slices.DeleteFunc(slices.Concat(o.Findings, o.elsewhere), func(f checks.Finding) bool { return !isError(f) })
}

func (o *outcome) failed() bool {
	return len(o.elsewhere) > 0 || slices.ContainsFunc(o.Findings, isError)
}

func isError(finding checks.Finding) bool { return finding.Severity == checks.Error }

// execute attempts a job until it passes or its retries are spent.
func (r *run) execute(ctx context.Context, j *job) outcome {
	result := r.attempt(ctx, j, r.now, j.files)
	for range j.retry {
		if result.err == nil && !result.failed() || ctx.Err() != nil {
			break
		}
		fresh := r.newTree() // The shared tree remembers what went wrong.
		result = r.attempt(ctx, j, fresh, j.files)
		_ = fresh.Close() // What fails to be cleaned up cannot change a result.
	}
	return result
}

// attempt runs a job's check once on some files of a tree.
func (r *run) attempt(ctx context.Context, j *job, tree *checks.Tree, files []string) outcome {
	if own := r.managedTree(j, tree); own != nil {
		defer own.Close() // What fails to be cleaned up cannot change a result.
		tree = own
	}
	pass := &checks.Pass{Tree: tree, Check: j.Check, Files: slices.Clone(files), Options: j.Options}
	if tree.Overlay == nil {
		pass.Deleted = j.deleted
	}
	result := r.call(ctx, j.timeout, pass, j.Check.Run)
	result.silence(pass, j.managed)
	if j.managed {
		result.refuseSilencing()
	}
	for _, finding := range result.Findings {
		result.Examined = append(result.Examined, finding.File)
	}
	result.Examined = sorted(result.Examined)
	return result
}

// call calls a function of a check, and returns soon after the timeout whatever that does.
func (r *run) call(
	parent context.Context, timeout time.Duration, pass *checks.Pass, work func(context.Context, *checks.Pass) error,
) outcome {
	ctx, cancel := context.WithTimeout(parent, timeout)
	// What the check started for all to share has to outlive the check.
	pass.OnClose(func() error { cancel(); return nil })

	done := make(chan error, 1)
	go func() {
		err := errors.New("the check ended without a result")
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the check crashed: %v", cause)
			}
			done <- err
		}()
		err = work(ctx, pass)
	}()

	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
	switch {
	case errors.Is(parent.Err(), context.DeadlineExceeded):
		err = errors.New("the time for all checks ran out before it finished")
	case parent.Err() != nil:
		err = errors.New("interrupted before it finished")
	case ctx.Err() != nil:
		err = fmt.Errorf("timed out after %v; raise the rule's timeout if it needs longer", timeout)
	}
	result := outcome{Outcome: pass.Outcome(), err: err, cutShort: ctx.Err() != nil}
	r.inputs.watch(pass.Tree)
	r.inputs.add(result.Outcome)
	return result
}
