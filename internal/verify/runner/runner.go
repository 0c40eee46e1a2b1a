package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
)

// Stage is the moment at which checks run.
type Stage int

const (
	// All is a run from the terminal or in CI. It also reports idle globs.
	All Stage = iota
	// Edit is the quick answer after a tool call. It leaves out the rules marked
	// when: stop or when: commit.
	Edit
	// Stop is when the agent wants to finish. Every rule runs.
	Stop
	// Commit is before the agent commits. Only the rules marked when: commit run.
	Commit
)

// Request says what to verify.
type Request struct {
	// Env needs only Root. Now defaults to the clock and CacheDir to the user's
	// cache folder. Settings, if set, holds the settings as they were last
	// approved. Sections, Quick, Touched and Unapproved are filled in.
	Env    checks.Env
	Config *config.Config
	// Paths are project-relative files, which may have been deleted, or
	// folders. Nil means the files of Change or, without one, the project's.
	Paths []string
	// Leftovers are the sorted files that nobody proposed, such as a login's
	// credentials in CI. A glob that matches everything does not pick them.
	Leftovers []string
	// Change makes faults that are older than it harmless.
	Change *checks.Change
	Stage  Stage
	// Approved reports whether a person has approved the [CheckChange] with this
	// key. Nil approves all. It must be safe for concurrent use.
	Approved func(key string) bool
	// Only limits the run to the checks with these names or labels.
	Only []string
	// Fix says which fixes are written to the project.
	Fix FixMode
	// Accept writes the errors that are found to the [BaselineFile]. It cannot
	// go with Change.
	Accept bool
	// ShrinkBaseline lets a check of the whole project take mended faults out of that file.
	ShrinkBaseline bool
	// PrintOnly leaves out the result's Inputs and hashes, which only a caller
	// that keeps the result needs.
	PrintOnly bool
	// Progress, if set, is told which checks are running whenever that changes,
	// one call at a time.
	Progress func(running []string)
}

// Run runs the checks that match, in parallel. A check that breaks, panics or
// hangs is part of the result; an error means that the request is wrong, or that
// files could not be listed or written. The result holds no credential.
func Run(ctx context.Context, req Request) (Result, error) {
	if req.Accept && req.Change != nil {
		return Result{}, errors.New("faults can be accepted only for files as they are, not for a change")
	}
	// Faults are accepted only once all that can be has been fixed.
	accept := req.Accept
	req.Accept = accept && req.Fix == FixNothing
	var fixed []Fixed
	for round := 1; ; round++ {
		r := newRun(req)
		result, err := r.verify(ctx)
		if err != nil {
			return Result{}, err
		}
		switch edited := r.planFixes(); {
		case len(edited.fixed) > 0 && round <= maxFixRounds && ctx.Err() == nil:
			if err := edited.write(); err != nil {
				return Result{}, err
			}
			fixed, req = append(fixed, edited.fixed...), edited.include(req)
		case accept && !req.Accept:
			req.Accept, req.Fix = true, FixNothing
		default:
			result.Fixed = fixed
			return result, nil
		}
	}
}

// run is the state of one round of checks.
type run struct {
	Request
	rules Rules
	jobs  []*job
	// now is the tree as it is on disk.
	now *checks.Tree
	// subjects are the sorted names that the request is about.
	subjects []string
	// project caches the names of all the project's files.
	project []string
	// changed holds the files of Change by their present name.
	changed map[string]checks.ChangedFile
	links   links
	// remarks are findings about the configuration itself.
	remarks []checks.Finding
	// missed says that a check was asked for by name, and no rule uses it.
	missed bool
	// inputs gathers what the checks read, and unapproved what had no effect.
	inputs     inputs
	unapproved unapproved
}

func newRun(req Request) *run {
	req.Env.Sections, req.Env.Quick = req.Config.Sections(), req.Stage == Edit
	if req.Env.Now.IsZero() {
		req.Env.Now = time.Now()
	}
	if req.Env.CacheDir == "" {
		req.Env.CacheDir, _ = userdir.Cache() // With no home folder, nothing is cached.
	}
	r := &run{Request: req, rules: RulesOf(req.Env, req.Config), changed: map[string]checks.ChangedFile{}}
	if req.Change != nil {
		for _, file := range req.Change.Files {
			r.changed[file.Path] = file
		}
	}
	r.links = r.findLinks()
	r.addLinkedNames()
	r.now = r.newTree()
	return r
}

func (r *run) verify(ctx context.Context) (Result, error) {
	defer r.now.Close() // What fails to be cleaned up cannot change a result.
	if err := r.withholdUnapproved(); err != nil {
		return Result{}, err
	}
	if err := r.plan(ctx); err != nil {
		return Result{}, err
	}
	r.now.Env = r.Env
	hashes := r.hashFiles()

	r.each((*job).runnable, func(j *job) { j.outcome = r.execute(ctx, j) })
	r.addFilesRead()
	if err := r.excuseOlder(ctx); err != nil {
		return Result{}, err
	}
	r.dropUnconcerned()
	return r.summarize(hashes), nil
}

func (r *run) newTree() *checks.Tree {
	return r.inputs.watch(&checks.Tree{Env: r.Env, Change: r.Change})
}

// each does some work on the chosen jobs in parallel, and adds the time to theirs.
func (r *run) each(chosen func(*job) bool, work func(*job)) {
	var (
		group   sync.WaitGroup
		mu      sync.Mutex
		running = slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool { return !chosen(j) })
	)
	r.announce(running)
	for _, j := range slices.Clone(running) {
		group.Go(func() {
			start := time.Now()
			work(j)
			j.elapsed += time.Since(start)
			mu.Lock()
			defer mu.Unlock()
			running = slices.DeleteFunc(running, func(other *job) bool { return other == j })
			r.announce(running)
		})
	}
	group.Wait()
}

func (r *run) announce(running []*job) {
	if r.Progress == nil {
		return
	}
	titles := make([]string, len(running))
	for i, j := range running {
		titles[i] = j.title()
	}
	r.Progress(titles)
}
