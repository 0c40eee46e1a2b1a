// Package terraformplan provides the terraform.plan check, which judges a
// Terraform or OpenTofu plan with Rego. It never applies a plan or locks the
// state, and its findings hold no value that the plan marks as sensitive.
package terraformplan

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

// Check is the terraform.plan check.
var Check = &checks.Check{
	Name:     "terraform.plan",
	Doc:      doc,
	Options:  func() any { return new(Options) },
	Validate: checks.Method((*Options).validate),
	// Removing a file destroys its resources.
	RunsOnDeletion: func(any) bool { return true },
	Policies:       checks.Method((*Options).PolicyPaths),
	StartsProgram:  true,
	NoBaseline:     true,
	Run:            run,
}

const doc = "Plans with Terraform or OpenTofu, or reads a saved plan, and judges it with Rego.\n" + `
The built-in policies refuse to destroy or replace a resource that stores data,
and to open one to the world. See [Terraform](terraform.md).

| Option | Default | Meaning |
|---|---|---|
| binary | terraform, else tofu | The program that plans. |
| dirs | the root modules that use the matched files | The folders to plan. |
| var_files | none | Files for -var-file, relative to each planned folder. |
| plan | none | A saved JSON plan to judge. No program is started. |
| policies | .gatepost/terraform | Folders, files or bundles of the project's own Rego. |
| stateful | none | More resources that store data, by type or address. |
| allow | none | Resources, by type or address, whose findings are dropped. |
`

// Options are the check's settings. Paths are relative to the project.
type Options struct {
	Binary   string   `yaml:"binary"`
	Dirs     []string `yaml:"dirs"`
	VarFiles []string `yaml:"var_files"`
	Plan     string   `yaml:"plan"`
	Policies []string `yaml:"policies"`
	Stateful []string `yaml:"stateful"`
	Allow    []string `yaml:"allow"`
}

func (o *Options) validate() error {
	if o.Plan != "" && (len(o.Dirs) > 1 || o.Binary != "" || len(o.VarFiles) > 0) {
		return errors.New("a saved plan goes with at most one folder in dirs, and with no binary or var_files")
	}
	for _, name := range slices.Concat(o.Dirs, o.Policies, []string{o.Plan}) {
		if filepath.IsAbs(name) {
			return fmt.Errorf("%q is absolute; write it relative to the project", name)
		}
	}
	return nil
}

// PolicyPaths returns where the project's own policies are.
func (o *Options) PolicyPaths() []string {
	if o.Policies == nil {
		return []string{defaultPolicies}
	}
	return clean(o.Policies...)
}

// target is one plan to judge: a saved one, or that of a root module.
type target struct{ dir, saved string }

func run(ctx context.Context, pass *checks.Pass) error {
	options := checks.OptionsOf[Options](pass)
	policies, err := loadPolicies(pass.Tree, options)
	if err != nil {
		return err
	}
	modules := &modules{tree: pass.Tree, byDir: map[string]*module{}}
	targets, err := findTargets(pass, options, modules)
	if err != nil {
		return err
	}
	pass.Examined(pass.Files...)
	var errs []error
	var offline []string
	for _, target := range targets {
		if target.saved == "" && pass.Offline && modules.needNetwork(target.dir) {
			offline = append(offline, target.dir)
			continue
		}
		plan, err := obtain(ctx, pass, options, target)
		if plan != nil {
			err = judge(ctx, pass, policies, plan, func(address string) (string, int) { return modules.locate(target, address) })
		}
		errs = append(errs, err)
	}
	reason := "offline, and planning " + strings.Join(offline, ", ") + " needs providers, modules or state from the network"
	switch {
	case len(targets) == 0:
		pass.Skip("no matched file belongs to a Terraform module or is a saved plan")
	case len(offline) == len(targets):
		pass.Skip(reason)
	case len(offline) > 0:
		pass.Incomplete(reason)
	}
	return errors.Join(errs...)
}

func findTargets(pass *checks.Pass, options *Options, modules *modules) ([]target, error) {
	dirs, touched := clean(options.Dirs...), slices.Concat(pass.Files, pass.Deleted)
	if options.Plan != "" {
		saved := clean(options.Plan)[0]
		if len(dirs) == 0 {
			dirs, _ = modules.roots(touched) // They only serve to place the findings.
		}
		return []target{{dir: append(dirs, path.Dir(saved))[0], saved: saved}}, nil
	}
	var targets []target
	if len(dirs) == 0 {
		for _, name := range pass.Files {
			if isSavedPlan(pass.Tree, name) {
				targets = append(targets, target{dir: path.Dir(name), saved: name})
				touched = slices.DeleteFunc(touched, func(other string) bool { return other == name })
			}
		}
		var err error
		if dirs, err = modules.roots(touched); err != nil {
			return nil, err
		}
	}
	for _, dir := range dirs {
		targets = append(targets, target{dir: dir})
	}
	return targets, nil
}

// obtain returns the target's plan, or nil after reporting why there is none.
func obtain(ctx context.Context, pass *checks.Pass, options *Options, target target) (*plan, error) {
	if target.saved != "" {
		return readPlan(pass.Tree, target.saved)
	}
	return makePlan(ctx, pass, options, target.dir)
}

func judge(ctx context.Context, pass *checks.Pass, policies policies, plan *plan, locate func(address string) (string, int)) error {
	options := checks.OptionsOf[Options](pass)
	violations, err := policies.evaluate(ctx, plan.document, plan.matching(options.Stateful))
	if err != nil {
		return errors.New(plan.redact(err.Error()))
	}
	allowed := plan.matching(options.Allow)
	for _, v := range violations {
		if v.Address == "" {
			v.Address = plan.addressIn(v.Message)
		}
		if slices.Contains(allowed, v.Address) {
			continue
		}
		file, line := locate(v.Address)
		pass.Report(checks.Finding{
			Severity: v.severity, File: file, Line: line, Rule: v.rule,
			Message: plan.redact(v.Message), Help: plan.redact(v.Help),
		})
	}
	return nil
}

// clean gives paths, written with either separator, the form of a project's names.
func clean(written ...string) []string {
	names := make([]string, len(written))
	for i, name := range written {
		names[i] = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	}
	return names
}
