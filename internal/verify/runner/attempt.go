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

// outcome is how an attempt ended.
type outcome struct {
	checks.Outcome
	// err says why the check broke.
	err error
	// silenced counts the findings that comments removed.
	silenced int
	// elsewhere holds the errors that are left to another check to report.
	elsewhere []checks.Finding
}

func (o *outcome) errors() []checks.Finding {
	return slices.DeleteFunc(slices.Concat(o.Findings, o.elsewhere), func(f checks.Finding) bool { return !isError(f) })
}

func (o *outcome) failed() bool { return len(o.errors()) > 0 }

func isError(finding checks.Finding) bool { return finding.Severity == checks.Error }

// execute attempts a job until it passes or its retries are spent.
func (r *run) execute(ctx context.Context, j *job, tree *checks.Tree) outcome {
	result := attempt(ctx, j, tree, j.files)
	for range j.retry {
		if result.err == nil && !result.failed() || ctx.Err() != nil {
			break
		}
		fresh := r.newTree() // The shared tree remembers what went wrong.
		result = attempt(ctx, j, fresh, j.files)
		_ = fresh.Close() // What fails to be cleaned up cannot change a result.
	}
	return result
}

// attempt calls a check once, and returns soon after its timeout whatever the check does.
func attempt(parent context.Context, j *job, tree *checks.Tree, files []string) outcome {
	ctx, cancel := context.WithTimeout(parent, j.timeout)
	// What the check started for all to share has to outlive the check.
	tree.OnClose(func() error { cancel(); return nil })

	pass := &checks.Pass{Tree: tree, Check: j.Check, Files: slices.Clone(files), Options: j.Options}
	if tree.Overlay == nil {
		pass.Deleted = j.deleted
	}
	done := make(chan error, 1)
	go func() {
		err := errors.New("the check ended without a result")
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the check crashed: %v", cause)
			}
			done <- err
		}()
		err = j.Check.Run(ctx, pass)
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
		err = fmt.Errorf("timed out after %v; raise the rule's timeout if it needs longer", j.timeout)
	}
	result := outcome{Outcome: pass.Outcome(), err: err}
	result.silence(tree)
	return result
}
