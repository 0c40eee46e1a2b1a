package terraformplan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

const maxPlanBytes = 256 << 20

// program is terraform or tofu, at work on one root module.
type program struct {
	pass   *checks.Pass
	binary string
	// dir is the module's name within the project.
	dir string
	// data stands in for the module's .terraform folder, and outlives the run.
	data string
}

// makePlan plans a root module. It returns neither plan nor error when it has
// reported the faults that keep the module from being planned.
func makePlan(ctx context.Context, pass *checks.Pass, options *Options, dir string) (*plan, error) {
	binary, err := findBinary(options.Binary)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(pass.Abs(dir)); err != nil {
		return nil, fmt.Errorf("dirs names %q, which does not exist", dir)
	}
	for _, pattern := range append([]string{"*.tfvars*", "terraform.tfstate"}, options.VarFiles...) {
		unlisted, _ := fs.Glob(os.DirFS(pass.Root), path.Join(checks.EscapeGlob(dir), checks.CleanName(pattern)))
		pass.Used(append(unlisted, dir)...) // Git often ignores these.
	}
	scratch, err := os.MkdirTemp("", "gatepost-plan-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	p := &program{pass: pass, binary: binary, dir: dir, data: filepath.Join(scratch, "data")}
	if pass.CacheDir != "" {
		p.data = filepath.Join(pass.CacheDir, "terraform", checksum.Short(binary+"\x00"+pass.Abs(dir), 16))
	}
	release, err := p.claim(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return p.plan(ctx, options.VarFiles, filepath.Join(scratch, "plan"))
}

func findBinary(configured string) (string, error) {
	if configured != "" {
		return configured, nil
	}
	for _, name := range []string{"terraform", "tofu"} {
		if _, err := exec.LookPath(name); err == nil {
			return name, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, or give the check a saved plan")
}

// claim takes the data folder for this run, and gives it the backend and the
// workspace that the person chose with their own init. The former may hold
// credentials, so release removes both.
func (p *program) claim(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(p.data, userdir.DirMode); err != nil {
		return nil, err
	}
	lock := flock.New(p.data + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, fmt.Errorf("wait for another plan of %s: %w", p.dir, err)
	}
	choices := []string{"terraform.tfstate", "environment"}
	forget := func() {
		for _, name := range choices {
			_ = os.Remove(filepath.Join(p.data, name))
		}
	}
	release = func() { forget(); _ = lock.Close() }
	forget()
	for _, name := range choices {
		content, err := os.ReadFile(filepath.Join(p.pass.Abs(p.dir), ".terraform", name))
		if err == nil {
			err = os.WriteFile(filepath.Join(p.data, name), content, userdir.FileMode)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			release()
			return nil, err
		}
	}
	return release, nil
}

func (p *program) plan(ctx context.Context, varFiles []string, saved string) (*plan, error) {
	result, restore, err := p.initialise(ctx)
	defer restore()
	planning := []string{"plan", "-input=false", "-lock=false", "-json", "-out=" + saved}
	for _, name := range varFiles {
		planning = append(planning, "-var-file="+checks.CleanName(name))
	}
	step := "init"
	for _, args := range [][]string{planning, {"show", "-json", saved}} {
		if err == nil && result.ExitCode == 0 {
			step = args[0]
			result, err = p.run(ctx, args...)
		}
	}
	if err != nil {
		return nil, err
	}
	if result.ExitCode != 0 {
		p.pass.Ran([]string{p.binary, "-chdir=" + p.dir, step}, result.ExitCode)
		return nil, p.explain(ctx, step, result)
	}
	p.pass.Ran([]string{p.binary, "-chdir=" + p.dir, "plan"}, 0)
	if result.Truncated {
		return nil, fmt.Errorf("the plan of %s is larger than the limit of %d MiB", p.dir, maxPlanBytes>>20)
	}
	return parsePlan(result.Stdout)
}

func (p *program) run(ctx context.Context, args ...string) (proc.Result, error) {
	binary := p.binary
	if filepath.Base(binary) != binary && !filepath.IsAbs(binary) {
		binary = p.pass.Abs(binary)
	}
	return proc.Run(ctx, proc.Spec{
		Argv:      append([]string{binary}, args...),
		Dir:       p.pass.Abs(p.dir),
		Env:       []string{"TF_DATA_DIR=" + p.data, "TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1"},
		MaxOutput: maxPlanBytes,
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
