package runner

import (
	"context"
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
	// Edit follows a tool call, and leaves out the rules marked when: stop.
	Edit
	// Stop is when the agent wants to finish. Every rule runs.
	Stop
)

// Request says what to verify.
type Request struct {
	// Env needs only Root. Now defaults to the clock and CacheDir to the user's
	// cache folder. Sections, Quick and Touched are filled in.
	Env    checks.Env
	Config *config.Config
	// Paths are project-relative files, which may have been deleted, or
	// folders. Nil means the files of Change or, without one, the project's.
	Paths []string
	// Change makes faults that are older than it harmless.
	Change *checks.Change
	Stage  Stage
	// Only limits the run to the checks with these names or labels.
	Only []string
	// Progress, if set, hears which checks are running whenever that changes,
	// one call at a time.
	Progress func(running []string)
}

// Run runs the checks that match, in parallel. A check that breaks, panics or
// hangs is part of the result; an error means that the request is wrong or
// that the files could not be listed. The result holds no credential.
func Run(ctx context.Context, req Request) (Result, error) {
	r := newRun(req)
	jobs, err := r.plan(ctx)
	if err != nil {
		return Result{}, err
	}
	tree := r.newTree()
	defer tree.Close() // What fails to be cleaned up cannot change a result.
	hashes := r.hashArtifacts(jobs)

	r.each(jobs, (*job).runnable, func(j *job) { j.outcome = r.execute(ctx, j, tree) })
	if r.Change != nil {
		r.weighAge(ctx, jobs, tree)
	}
	return r.summarize(jobs, tree, hashes), nil
}

// run is the state of one call of [Run].
type run struct {
	Request
	rules Rules
	// project caches the names of all the project's files.
	project []string
	// changed holds the files of Change by their present name.
	changed map[string]checks.ChangedFile
	// remarks are findings about the configuration itself.
	remarks []checks.Finding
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
	return r
}

func (r *run) newTree() *checks.Tree { return &checks.Tree{Env: r.Env, Change: r.Change} }

// each does some work on the chosen jobs in parallel, and adds the time to theirs.
func (r *run) each(jobs []*job, chosen func(*job) bool, work func(*job)) {
	var (
		group   sync.WaitGroup
		mu      sync.Mutex
		running = slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !chosen(j) })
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
