// Package policyfile provides the policy.file check, which judges files with
// policies in conftest's form.
package policyfile

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/regocheck"
	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/policy"
)

//go:embed doc.md
var doc string

// Check is the policy.file check.
var Check = &checks.Check{
	Name:         "policy.file",
	Doc:          doc,
	Options:      func() any { return &Options{Policies: []string{"policy"}} },
	Validate:     checks.Method((*Options).validate),
	Policies:     checks.Method(func(o *Options) []string { return regocheck.Clean(o.Policies...) }),
	Settings:     checks.MethodWith(func(o *Options, _ *checks.Tree) []string { return regocheck.Clean(o.Data...) }),
	PolicyData:   checks.Method(func(o *Options) []string { return regocheck.Clean(o.Data...) }),
	ParsesConfig: true,
	RecheckOn:    checks.MethodWith((*Options).recheckOn),
	Run:          run,
}

// Options are the settings of [Check]. They have the names of conftest's flags.
type Options struct {
	Policies      []string `yaml:"policies"`
	Data          []string `yaml:"data"`
	Namespace     []string `yaml:"namespace"`
	AllNamespaces bool     `yaml:"all_namespaces"`
	// Parser is the format of all files, in place of what their names say.
	Parser string `yaml:"parser"`
	// Combine gives the policies all files at once.
	Combine bool `yaml:"combine"`
	// IgnoreBuiltinErrors makes a builtin that fails undefined, not an error.
	IgnoreBuiltinErrors bool `yaml:"ignore_builtin_errors"`
}

func (o *Options) source() regocheck.Source {
	return regocheck.Source{
		Policies: o.Policies, Data: o.Data, Namespaces: o.Namespace, AllNamespaces: o.AllNamespaces,
		Parsing: policy.Parsing{Parse: Parse},
	}
}

func (o *Options) validate() error {
	if o.Parser != "" && !slices.Contains(formats(), o.Parser) {
		return fmt.Errorf("parser %q is not one of %s", o.Parser, strings.Join(formats(), ", "))
	}
	return o.source().Validate()
}

// recheckOn has all files judged together when one that may be among them changes.
func (o *Options) recheckOn(name string) bool {
	return o.Combine && (o.Parser != "" || formatOf(name) != "")
}

func run(ctx context.Context, pass *checks.Pass) error {
	options := checks.OptionsOf[Options](pass)
	pass.Examined()
	var rules *policy.Rules
	var compileErr error
	var compiling sync.WaitGroup
	compiling.Go(func() { rules, compileErr = options.source().Compile(pass.Tree) })
	files, err := readFiles(ctx, pass, options.Parser)
	compiling.Wait()
	if err := cmp.Or(compileErr, err); err != nil {
		return err
	}
	rules.Lenient = options.IgnoreBuiltinErrors
	if options.Combine {
		return judgeTogether(ctx, pass, rules, files)
	}
	errs := make([]error, len(files))
	parallel.For(len(files), func(i int) { errs[i] = judge(ctx, pass, rules, files[i]) })
	return cmp.Or(errs...)
}

// fileData is conftest's data.conftest.
func fileData(tree *checks.Tree, name string) map[string]any {
	file := map[string]any{"name": path.Base(name), "dir": filepath.Dir(tree.Abs(name))}
	return map[string]any{"conftest": map[string]any{"file": file}}
}

func judge(ctx context.Context, pass *checks.Pass, rules *policy.Rules, f *file) error {
	for _, d := range f.documents {
		violations, err := rules.Eval(ctx, d.value, fileData(pass.Tree, f.name))
		if err != nil {
			return fmt.Errorf("%w (while judging %s)", err, f.name)
		}
		for _, v := range violations {
			pass.Report(f.place(regocheck.Finding(v), v, d))
		}
	}
	if !f.broken { // Even if that fault is older, no policy has seen the file.
		pass.Examined(f.name)
	}
	return nil
}

// judgeTogether gives the policies a list of each document's path and contents.
func judgeTogether(ctx context.Context, pass *checks.Pass, rules *policy.Rules, files []*file) error {
	if len(files) == 0 {
		return nil
	}
	// Without one of the files, what the policies say of the others would mislead.
	if i := slices.IndexFunc(files, func(f *file) bool { return f.broken }); i >= 0 {
		pass.Block("the files cannot be judged together until " + files[i].name + " parses")
		return nil
	}
	input, names := []any{}, make([]string, len(files))
	for i, f := range files {
		names[i] = f.name
		for _, d := range f.documents {
			input = append(input, map[string]any{"path": f.name, "contents": d.value})
		}
	}
	pass.Examined(names...)
	violations, err := rules.Eval(ctx, input, fileData(pass.Tree, "Combined"))
	for _, v := range violations {
		finding := regocheck.Finding(v)
		if named := slices.Index(names, regocheck.Named(finding.File+" "+finding.Message, names)); named >= 0 {
			pass.Report(files[named].place(finding, v, files[named].documents...))
			continue
		}
		best, strongest := files[0], clue{}
		for _, f := range files {
			if found := f.evidence(v, f.documents); found.compare(strongest) > 0 {
				best, strongest = f, found
			}
		}
		pass.Report(best.place(finding, v, best.documents...))
	}
	return err
}
