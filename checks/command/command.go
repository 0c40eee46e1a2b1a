// Package command runs a program of the user's as a check. What the program
// prints becomes findings, which makes it the plugin interface for any language.
package command

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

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
	Settings:       checks.MethodWith((*Options).settings),
	Recipe:         checks.MethodWith((*Options).recipe),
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
	// Settings are further files, folders or globs that the program obeys, relative to the project.
	Settings []string `yaml:"settings"`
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
	for _, glob := range o.Settings {
		if name := checks.CleanName(glob); name == "." || !filepath.IsLocal(name) || !doublestar.ValidatePattern(name) {
			return fmt.Errorf("settings: %q is not a file, folder or glob inside the project", glob)
		}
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
	if pass.Overlay == nil {
		return start(ctx, pass, options, pass.Root)
	}
	// A program that finds its own input is not run on the past, so all its errors stand.
	if pass.Examined(); !options.takesFiles() || len(pass.Files) == 0 {
		return nil
	}
	temp, err := os.MkdirTemp("", "gatepost-earlier-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	root, err := copyEarlier(pass, options, temp)
	if err != nil {
		return err
	}
	return start(ctx, pass, options, root)
}

// start runs the program on the project, or on the copy of it at root.
func start(ctx context.Context, pass *checks.Pass, options *Options, root string) error {
	rebase := func(words []string) []string {
		words = slices.Clone(words)
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, pass.Root, root)
		}
		return words
	}
	spec := proc.Spec{
		Dir: filepath.Join(root, filepath.FromSlash(options.dir())),
		Env: rebase(environment(pass, options)), MaxOutput: maxOutput,
	}
	if root != pass.Root {
		// Git must not find a repository from the copy, wherever the temporary folder is.
		spec.Env = append(spec.Env, "GIT_DIR="+filepath.Join(root, ".git"))
	}
	output := &reader{pass: pass, options: options, files: newLocator(pass, root, spec.Dir)}
	pass.Examined(pass.Files...)
	pass.Used(options.namedFiles(pass.Root)...)
	exitCode := 0
	args := arguments(pass, pass.Abs(options.dir()))
	for done := 0; ; {
		argv, taken := commandLine(rebase(options.Run), args[done:], maxCommandLine())
		if argv == nil {
			return nil
		}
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
		} else if !options.takesFiles() {
			return nil
		}
		// A program may stop at its first fault. If that one is older, it must not hide the files after it.
		if result.ExitCode != 0 && cmp.Or(pass.Change, pass.Undone) != nil {
			taken = cmp.Or(output.reached(pass.Files[done:done+taken]), taken)
		}
		done += taken
	}
}

func environment(pass *checks.Pass, options *Options) []string {
	env := []string{"NO_COLOR=1", "GATEPOST_ROOT=" + pass.Root, "GATEPOST_NOW=" + pass.Now.Format(time.RFC3339)}
	if change := cmp.Or(pass.Change, pass.Undone); change != nil && change.Base != "" {
		env = append(env, "GATEPOST_BASE="+change.Base)
	}
	if pass.Offline {
		env = append(env, "GATEPOST_OFFLINE=1")
	}
	for _, name := range slices.Sorted(maps.Keys(options.Env)) {
		env = append(env, name+"="+options.Env[name])
	}
	return env
}
