// Package terraformplan provides the terraform.plan check, which judges a
// Terraform or OpenTofu plan with Rego. It never applies a plan or locks the
// state, and its findings hold no value that the plan marks as sensitive.
package terraformplan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/regocheck"
)

// Check is the terraform.plan check.
var Check = &checks.Check{
	Name:     "terraform.plan",
	Doc:      doc,
	Options:  func() any { return new(Options) },
	Validate: checks.Method((*Options).validate),
	// Removing a file destroys its resources.
	RunsOnDeletion: func(any) bool { return true },
	Policies:       checks.Method((*Options).policyPaths),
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
| plan | none | A saved JSON plan to judge. Terraform is not started. |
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

// policyPaths returns where the project's own policies are.
func (o *Options) policyPaths() []string {
	if o.Policies == nil {
		return []string{defaultPolicies}
	}
	return regocheck.Clean(o.Policies...)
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
	targets, err := findTargets(ctx, pass, options, modules)
	if err != nil {
		return err
	}
	pass.Examined()
	var errs []error
	var offline []string
	for _, target := range targets {
		if target.saved == "" && pass.Offline && modules.needNetwork(target.dir) {
			offline = append(offline, target.dir)
			continue
		}
		plan, err := obtain(ctx, pass, options, target)
		if plan != nil {
			err = judge(ctx, pass, policies, plan, modules, target)
		}
		if err == nil {
			covered := modules.covered(target, pass.Files, options.VarFiles)
			pass.Examined(covered...)
			reportStale(pass, target.saved, covered)
		}
		errs = append(errs, err)
	}
	reason := "offline, and planning " + strings.Join(offline, ", ") +
		" needs providers, modules or state from the network"
	switch {
	case len(offline) == 0:
	case len(offline) == len(targets):
		pass.Skip(reason)
	default:
		pass.Incomplete(reason)
	}
	return errors.Join(errs...)
}

func findTargets(ctx context.Context, pass *checks.Pass, options *Options, modules *modules) ([]target, error) {
	var targets []target
	var err error
	dirs, touched := regocheck.Clean(options.Dirs...), slices.Concat(pass.Files, pass.Deleted)
	for _, name := range pass.Files {
		if len(dirs) == 0 && options.Plan == "" && isSavedPlan(pass.Tree, name) {
			targets = append(targets, target{dir: path.Dir(name), saved: name})
			touched = slices.DeleteFunc(touched, func(other string) bool { return other == name })
		}
	}
	if len(dirs) == 0 {
		if dirs, err = modules.roots(ctx, touched); err != nil {
			return nil, err
		}
	}
	if options.Plan != "" { // The folder only serves to place the findings.
		saved := checks.CleanName(options.Plan)
		return []target{{dir: append(dirs, path.Dir(saved))[0], saved: saved}}, modules.load(ctx,
			append(dirs, path.Dir(saved)))
	}
	for _, dir := range dirs {
		targets = append(targets, target{dir: dir})
	}
	return targets, modules.load(ctx, dirs)
}

// obtain returns the target's plan, or nil after reporting why there is none.
func obtain(ctx context.Context, pass *checks.Pass, options *Options, target target) (*plan, error) {
	if target.saved != "" {
		return readPlan(pass.Tree, target.saved)
	}
	return makePlan(ctx, pass, options, target.dir)
}

func judge(ctx context.Context, pass *checks.Pass, all policies, plan *plan, modules *modules, target target) error {
	options := checks.OptionsOf[Options](pass)
	if plan.Complete != nil && !*plan.Complete {
		pass.Incomplete("the plan of " + cmp.Or(target.saved, target.dir) +
			" leaves changes out, as with -target or deferred actions; plan the whole configuration")
	}
	violations, err := all.evaluate(ctx, plan.document, plan.matching(options.Stateful))
	if err != nil {
		return errors.New(plan.redact(err.Error()))
	}
	allowed := plan.matching(options.Allow)
	for _, v := range violations {
		finding := regocheck.Finding(v)
		address, _ := v.Fields["address"].(string)
		if address = cmp.Or(address, plan.addressIn(v.Message)); slices.Contains(allowed, address) {
			continue
		}
		finding.File, finding.Line = modules.locate(target, address)
		finding.Rule = v.Namespace[strings.LastIndex(v.Namespace, ".")+1:]
		finding.Message, finding.Help = plan.redact(finding.Message), plan.redact(finding.Help)
		pass.Report(finding)
	}
	return nil
}
