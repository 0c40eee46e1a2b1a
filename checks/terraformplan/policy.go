package terraformplan

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/policy"
	"github.com/gatepost/gatepost/internal/policy/opa"
)

const defaultPolicies = ".gatepost/terraform"

//go:embed policy/terraform
var builtin embed.FS

// policies are the built-in Rego and the project's. They are compiled apart, so
// that neither's rules or data can change the other's.
type policies []*ruleset

type ruleset struct {
	compiler *ast.Compiler
	data     map[string]any
	// entries are the deny and warn rules of all packages, by their path.
	entries map[string]entry
}

type entry struct {
	rule     string
	severity checks.Severity
}

// violation is one member of a deny or warn set.
type violation struct {
	entry
	Address, Message, Help string
}

func loadPolicies(tree *checks.Tree, options *Options) (policies, error) {
	defaults, err := compile("", builtin, []string{"policy"})
	if err != nil {
		return nil, err
	}
	files := tree.Settings
	if files == nil {
		files = os.DirFS(tree.Root)
	}
	if _, err := fs.Stat(files, defaultPolicies); options.Policies == nil && errors.Is(err, fs.ErrNotExist) {
		return policies{defaults}, nil
	}
	own, err := compile(tree.Root, tree.Settings, options.PolicyPaths())
	if err != nil {
		return nil, fmt.Errorf("load the Terraform policies: %w", err)
	}
	return policies{defaults, own}, nil
}

func compile(root string, files fs.FS, paths []string) (*ruleset, error) {
	loaded, err := policy.Load(root, files, paths, false)
	if err != nil {
		return nil, err
	}
	set := &ruleset{compiler: ast.NewCompiler().WithCapabilities(opa.Capabilities()), data: loaded.Data, entries: map[string]entry{}}
	if set.compiler.Compile(loaded.Modules); set.compiler.Failed() {
		return nil, opa.Concise(set.compiler.Errors)
	}
	for _, module := range set.compiler.Modules {
		pkg := module.Package.Path
		for _, rule := range module.Rules {
			name := rule.Head.Ref()[0].String()
			if severity := severityOf(name); severity != "" {
				set.entries[pkg.Append(ast.StringTerm(name)).String()] = entry{strings.Trim(pkg[len(pkg)-1].String(), `"`), severity}
			}
		}
	}
	if len(set.entries) == 0 && len(loaded.Modules) > 0 {
		return nil, errors.New("they have no rule named deny or warn, so they would check nothing")
	}
	return set, nil
}

// severityOf follows Conftest's names for rules, so that its policies work unchanged.
func severityOf(rule string) checks.Severity {
	switch kind, _, _ := strings.Cut(rule, "_"); kind {
	case "deny", "violation":
		return checks.Error
	case "warn":
		return checks.Warning
	}
	return ""
}

// evaluate returns what the policies say against a plan.
func (p policies) evaluate(ctx context.Context, document map[string]any, stateful []string) ([]violation, error) {
	input, err := ast.InterfaceToValue(document)
	if err != nil {
		return nil, err
	}
	var violations []violation
	for _, set := range p {
		data := maps.Clone(set.data)
		data["options"] = map[string]any{"stateful": stateful}
		store := inmem.NewFromObject(data)
		for _, query := range slices.Sorted(maps.Keys(set.entries)) {
			results, err := rego.New(rego.Query(query), rego.Compiler(set.compiler), rego.Store(store),
				rego.ParsedInput(input), rego.StrictBuiltinErrors(true)).Eval(ctx)
			if err != nil {
				return nil, fmt.Errorf("evaluate %s: %w", query, err)
			}
			for _, result := range results {
				violations = append(violations, set.entries[query].violations(result.Expressions[0].Value)...)
			}
		}
	}
	return violations, nil
}

// violations reads a rule's value: a set of messages or of objects, or a single one.
func (e entry) violations(value any) []violation {
	members, isSet := value.([]any)
	if !isSet && value != false {
		members = []any{value}
	}
	found := make([]violation, len(members))
	for i, member := range members {
		str := func(keys ...string) string { s, _ := field(member, keys...).(string); return s }
		message := cmp.Or(str(), str("message"), str("msg"), "the policy "+e.rule+" objects to the plan")
		found[i] = violation{entry: e, Address: str("address"), Message: message, Help: str("help")}
	}
	return found
}
