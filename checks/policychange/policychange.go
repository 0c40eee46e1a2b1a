// Package policychange provides the policy.change check, which judges a whole
// change with Rego.
package policychange

import (
	"cmp"
	"context"
	_ "embed"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/regocheck"
	"github.com/gatepost/gatepost/internal/policy"
)

//go:embed doc.md
var doc string

// Check is the policy.change check.
var Check = &checks.Check{
	Name:           "policy.change",
	Doc:            doc,
	Options:        func() any { return &Options{Policies: []string{"policy"}} },
	Validate:       checks.Method(func(o *Options) error { return o.source().Validate() }),
	Policies:       checks.Method(func(o *Options) []string { return regocheck.Clean(o.Policies...) }),
	Settings:       checks.MethodWith(func(o *Options, _ *checks.Tree) []string { return regocheck.Clean(o.Data...) }),
	PolicyData:     checks.Method(func(o *Options) []string { return regocheck.Clean(o.Data...) }),
	RunsOnDeletion: func(any) bool { return true },
	NoBaseline:     true,
	Run:            run,
}

// Options are the settings of [Check].
type Options struct {
	Policies      []string `yaml:"policies"`
	Data          []string `yaml:"data"`
	Namespace     []string `yaml:"namespace"`
	AllNamespaces bool     `yaml:"all_namespaces"`
}

func (o *Options) source() regocheck.Source {
	return regocheck.Source{Policies: o.Policies, Data: o.Data, Namespaces: o.Namespace, AllNamespaces: o.AllNamespaces}
}

func run(ctx context.Context, pass *checks.Pass) error {
	rules, err := checks.OptionsOf[Options](pass).source().Compile(pass.Tree)
	if err != nil {
		return err
	}
	findings, err := Judge(ctx, pass, rules)
	for _, finding := range findings {
		pass.Report(finding)
	}
	return err
}

// Judge returns what rules say against the pass's change. A finding whose rule
// gives no file goes to the file that its message names, or to a matched one.
func Judge(ctx context.Context, pass *checks.Pass, rules *policy.Rules) ([]checks.Finding, error) {
	if pass.Examined(); pass.Change == nil {
		return nil, nil
	}
	input, err := checks.Shared(pass.Tree, inputKey{}, func() (*Input, error) { return readInput(ctx, pass.Tree) })
	if err != nil {
		return nil, err
	}
	pass.Examined(pass.Files...)
	if len(input.Files) == 0 {
		return nil, nil
	}
	violations, err := rules.Eval(ctx, input.value(), nil)
	names := make([]string, len(input.Files))
	for i, file := range input.Files {
		names[i] = file.Path
	}
	fallback := slices.Concat(pass.Files, pass.Deleted, names)[0]
	findings := make([]checks.Finding, len(violations))
	for i, v := range violations {
		findings[i] = regocheck.Finding(v)
		findings[i].File = cmp.Or(findings[i].File, regocheck.Named(v.Message, names), fallback)
	}
	return findings, err
}

type inputKey struct{}
