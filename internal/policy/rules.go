package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// Rules is policy in Conftest's form: rules named deny, violation or warn, each
// perhaps with a suffix such as deny_root. It is safe for concurrent use.
type Rules struct {
	*Program
	rules []namedRule
}

type namedRule struct {
	namespace, name string
	ref             ast.Ref
	// exceptions is the package's exception rule, if it has one.
	exceptions ast.Ref
}

// Violation is one thing that a rule says against an input.
type Violation struct {
	// Namespace is the rule's package, such as main or kubernetes.admission.
	Namespace string
	// Rule is the rule's name, such as deny or warn_replicas.
	Rule string
	// Warning is set for a warn rule.
	Warning bool
	// Message is the text that the rule gave, or its object's msg or message. It
	// is empty if the rule gave neither.
	Message string
	// Fields is the whole object, if the rule gave one. Numbers are json.Number.
	Fields map[string]any
}

// CompileRules compiles a set and finds its rules in the given packages, or in
// all packages if none is given. It refuses policy that would check nothing.
func CompileRules(set *Set, namespaces ...string) (*Rules, error) {
	program, err := Compile(set)
	if err != nil {
		return nil, err
	}
	all, err := findRules(set)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 && (len(set.Modules) > 0 || len(namespaces) > 0) {
		return nil, errors.New("the policies have no rule named deny, violation or warn, so they would check nothing")
	}
	for _, wanted := range namespaces {
		if !slices.ContainsFunc(all, func(r namedRule) bool { return r.isIn(wanted) }) {
			return nil, fmt.Errorf("package %s has no rule named deny, violation or warn, so it would check nothing; "+
				"package %s has", wanted, all[0].namespace)
		}
	}
	return &Rules{program, slices.DeleteFunc(all, func(r namedRule) bool {
		return len(namespaces) > 0 && !slices.ContainsFunc(namespaces, r.isIn)
	})}, nil
}

// isIn takes a package's name, or a pattern such as k8s.*.
func (r namedRule) isIn(namespace string) bool {
	matches, _ := path.Match(namespace, r.namespace)
	return matches || namespace == r.namespace
}

func findRules(set *Set) ([]namedRule, error) {
	found, exceptions := map[string]namedRule{}, map[string]ast.Ref{}
	for _, module := range set.Modules {
		namespace := strings.TrimPrefix(Dotted(module.Package.Path), "data.")
		for _, rule := range module.Rules {
			name := rule.Head.Ref()[0].String()
			ref := module.Package.Path.Append(ast.StringTerm(name))
			kind, _, _ := strings.Cut(name, "_")
			switch {
			case name == "exception":
				exceptions[namespace] = ref
			case kind != "deny" && kind != "violation" && kind != "warn":
			case len(rule.Head.Args) == 0:
				found[namespace+" "+name] = namedRule{namespace: namespace, name: name, ref: ref}
			case name == kind:
				return nil, ErrorAt(rule.Location, name+" is a function, so it would never be asked")
			}
		}
	}
	var rules []namedRule
	for _, key := range slices.Sorted(maps.Keys(found)) {
		rule := found[key]
		rule.exceptions = exceptions[rule.namespace]
		rules = append(rules, rule)
	}
	return rules, nil
}

// Eval returns what the rules say against an input, which is any value that JSON
// can hold. Each key of data is added to the data document for this input.
func (r *Rules) Eval(ctx context.Context, input any, data map[string]any) ([]Violation, error) {
	value, err := ast.InterfaceToValue(input)
	if err != nil {
		return nil, err
	}
	program := *r.Program
	for key, part := range data {
		converted, err := ast.InterfaceToValue(part)
		if err != nil {
			return nil, err
		}
		program.Data = program.Data.With(key, converted)
	}
	query := Query{Input: ast.NewTerm(value), Cache: topdown.NewVirtualCache()}
	members := func(ref ast.Ref) ([]any, error) {
		if ref == nil {
			return nil, nil
		}
		query.Body, query.Result = ValueOf(ref)
		values, err := program.Eval(ctx, query)
		if err != nil || len(values) == 0 {
			return nil, err
		}
		return membersOf(values[0])
	}
	return Bounded(ctx, func() (violations []Violation, _ error) {
		for _, rule := range r.rules {
			exceptions, err := members(rule.exceptions)
			if err != nil {
				return nil, err
			}
			if rule.isExcepted(exceptions) {
				continue
			}
			found, err := members(rule.ref)
			if err != nil {
				return nil, err
			}
			for _, member := range found {
				violations = append(violations, rule.violation(member))
			}
		}
		return violations, nil
	})
}

// membersOf reads a rule's value: a set, a single result, or the object of
// messages that deny[msg] if {...} makes.
func membersOf(value ast.Value) ([]any, error) {
	if object, ok := value.(ast.Object); ok && !object.Until(func(_, v *ast.Term) bool { return !isTrue(v) }) {
		value = ast.NewArray(object.Keys()...)
	}
	plain, err := ast.JSON(value)
	if list, isList := plain.([]any); isList || plain == false {
		return list, err
	}
	return []any{plain}, err
}

func isTrue(term *ast.Term) bool { return term.Equal(ast.InternedTerm(true)) }

// isExcepted follows Conftest: each exception is a list of the suffixes of the
// rules that do not apply to this input.
func (r namedRule) isExcepted(exceptions []any) bool {
	_, suffix, _ := strings.Cut(r.name, "_")
	return slices.ContainsFunc(exceptions, func(exception any) bool {
		names, _ := exception.([]any)
		return slices.Contains(names, any(suffix))
	})
}

func (r namedRule) violation(member any) Violation {
	fields, _ := member.(map[string]any)
	text, _ := member.(string)
	msg, _ := fields["msg"].(string)
	message, _ := fields["message"].(string)
	return Violation{
		Namespace: r.namespace, Rule: r.name, Warning: strings.HasPrefix(r.name, "warn"),
		Message: cmp.Or(text, msg, message), Fields: fields,
	}
}
