package terraformplan

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/policy"
)

const defaultPolicies = ".gatepost/terraform"

//go:embed policy/terraform
var builtin embed.FS

// policies are the built-in Rego and the project's. They are compiled apart, so
// that neither's rules or data can change the other's.
type policies []*policy.Rules

func loadPolicies(tree *checks.Tree, options *Options) (policies, error) {
	defaults, err := compile("", builtin, []string{"policy"})
	if err != nil {
		return nil, err
	}
	if _, err := fs.Stat(tree.SettingsFS(), defaultPolicies); options.Policies == nil &&
		errors.Is(err, fs.ErrNotExist) {
		return policies{defaults}, nil
	}
	own, err := compile(tree.Root, tree.SettingsFS(), options.policyPaths())
	if err != nil {
		return nil, fmt.Errorf("load the Terraform policies: %w", err)
	}
	return policies{defaults, own}, nil
}

func compile(root string, files fs.FS, paths []string) (*policy.Rules, error) {
	set, err := policy.Load(root, files, paths, false)
	if err != nil {
		return nil, err
	}
	return policy.CompileRules(set)
}

// evaluate returns what the policies say against a plan.
func (p policies) evaluate(
	ctx context.Context, document map[string]any, stateful []string,
) ([]policy.Violation, error) {
	input, err := ast.InterfaceToValue(document)
	if err != nil {
		return nil, err
	}
	var violations []policy.Violation
	for _, rules := range p {
		found, err := rules.Eval(ctx, input, map[string]any{"options": map[string]any{"stateful": stateful}})
		if err != nil {
			return nil, err
		}
		violations = append(violations, found...)
	}
	return violations, nil
}
