// Package command runs a program of the user's as a check. What the program
// prints becomes findings, which makes it the plugin interface for any language.
package command

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/proc"
)

//go:embed doc.md
var doc string

// Check is the command check.
var Check = &checks.Check{
	Name:           "command",
	Doc:            doc,
	Options:        func() any { return new(Options) },
	Validate:       checks.Method((*Options).validate),
	Label:          checks.Method((*Options).label),
	RunsOnDeletion: checks.Method((*Options).runsOnDeletion),
	StartsProgram:  true,
	NoBaseline:     true,
	Run:            run,
}

// filesArg is the argument that stands for the matched files.
const filesArg = "{files}"

// maxOutput bounds what is kept of each output stream.
const maxOutput = 16 << 20

// Options says what to run.
type Options struct {
	// Name tells this use apart in results and in --only.
	Name string `yaml:"name"`
	// Run is the program and its arguments.
	Run []string `yaml:"run"`
	// Dir is the working folder, relative to the project.
	Dir string `yaml:"dir"`
	// Env is added to the program's environment.
	Env map[string]string `yaml:"env"`
}

func (o *Options) validate() error {
	if len(o.Run) == 0 || o.Run[0] == "" {
		return errors.New("command needs run, a program and its arguments, such as [go, test, ./...]")
	}
	if words := strings.Fields(o.Run[0]); len(o.Run) == 1 && len(words) > 1 && !strings.ContainsAny(words[0], `/\`) {
		return fmt.Errorf("run is not read by a shell; write it as a list: [%s]", strings.Join(words, ", "))
	}
	for i, arg := range o.Run {
		if strings.Contains(arg, filesArg) && !strings.Contains(arg, "$"+filesArg) && (arg != filesArg || i == 0) {
			return fmt.Errorf("%s must be an argument of its own, after the program, and not part of %q", filesArg, arg)
		}
	}
	if o.Dir != "" && !filepath.IsLocal(o.dir()) {
		return fmt.Errorf("dir %q is not inside the project", o.Dir)
	}
	return nil
}

func (o *Options) label() string {
	if o.Name == "" && len(o.Run) > 0 {
		return filepath.Base(o.Run[0])
	}
	return o.Name
}

// runsOnDeletion is true of a program that finds its own input, such as a test suite.
func (o *Options) runsOnDeletion() bool { return !o.takesFiles() }

func (o *Options) takesFiles() bool { return slices.Contains(o.Run, filesArg) }

func (o *Options) dir() string { return checks.CleanName(o.Dir) }

func run(ctx context.Context, pass *checks.Pass) error {
	options := checks.OptionsOf[Options](pass)
	spec := proc.Spec{Dir: pass.Abs(options.dir()), Env: environment(pass, options), MaxOutput: maxOutput}
	output := &reader{pass: pass, options: options, files: newLocator(pass, spec.Dir)}
	pass.Examined(pass.Files...)
	exitCode := 0
	for _, argv := range commandLines(options.Run, arguments(pass, spec.Dir), maxCommandLine()) {
		spec.Argv = argv
		result, err := proc.Run(ctx, spec)
		if exitCode == 0 {
			exitCode = result.ExitCode
		}
		pass.Ran(options.Run, exitCode)
		if errors.Is(err, exec.ErrNotFound) {
			return fmt.Errorf("%s is not on PATH; install it, or give its path in run", argv[0])
		} else if err != nil {
			return err
		}
		if err := output.read(result); err != nil {
			return err
		}
	}
	return nil
}

func environment(pass *checks.Pass, options *Options) []string {
	env := []string{"NO_COLOR=1", "GATEPOST_ROOT=" + pass.Root, "GATEPOST_NOW=" + pass.Now.Format(time.RFC3339)}
	if pass.Offline {
		env = append(env, "GATEPOST_OFFLINE=1")
	}
	for _, name := range slices.Sorted(maps.Keys(options.Env)) {
		env = append(env, name+"="+options.Env[name])
	}
	return env
}
