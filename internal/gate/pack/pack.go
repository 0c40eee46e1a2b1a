// Package pack evaluates the built-in gates with OPA, without parsing or
// compiling at run time.
//
// go generate runs OPA's compiler over the rego folder and stores the compiled
// rules and the data in one file that is read in place. An event is routed to
// the gates that it can reach, and a rule or table is decoded only when OPA
// first asks for it, so the cost of a decision does not grow with the pack.
package pack

import (
	"context"
	"maps"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/gatepost/gatepost/internal/policy/opa"
	"github.com/gatepost/gatepost/rego"
)

// part returns a node of the embedded pack.
func part(keys ...string) (node, bool) { return rootOf(rego.Compiled).find(keys...) }

// Fix returns the advice in a built-in gate's METADATA.
func Fix(gate string) string {
	if fix, ok := part(partFixes, gate); ok {
		return fix.text()
	}
	return ""
}

// Eval returns the objections of the named gates, as an object of sets by gate.
func Eval(ctx context.Context, gates []string, input *ast.Term, settings Settings) (ast.Value, error) {
	reserveStack(false)
	reached := branch("gates")
	for _, gate := range gates {
		graft(reached, packageTree("gates."+gate))
	}
	root := branch("gatepost", packageTree("main"), library(), reached)
	data := &ast.TreeNode{Key: ast.DefaultRootDocument.Value}
	graft(data, root)
	compiler := &ast.Compiler{RuleTree: branch("", data)}
	entry := ast.DefaultRootRef.Concat([]*ast.Term{ast.StringTerm("gatepost"), ast.StringTerm("main"), ast.StringTerm("objections")})
	return opa.Query(ctx, compiler, &store{settings: settings}, ruleCache{topdown.NewVirtualCache()}, ast.NewTerm(entry), input)
}

func branch(name string, children ...*ast.TreeNode) *ast.TreeNode {
	tree := &ast.TreeNode{Key: ast.String(name)}
	for _, child := range children {
		graft(tree, child)
	}
	return tree
}

func graft(tree, child *ast.TreeNode) {
	if tree.Children == nil {
		tree.Children = map[ast.Value]*ast.TreeNode{}
	}
	tree.Children[child.Key] = child
	tree.Sorted = append(tree.Sorted, child.Key)
}

var library = sync.OnceValue(func() *ast.TreeNode {
	tree := branch("lib")
	packages, _ := part(partRules)
	for name := range packages.members {
		if strings.HasPrefix(name, "lib.") {
			graft(tree, packageTree(name))
		}
	}
	return tree
})

var packageTrees memo[string, *ast.TreeNode]

// packageTree returns the rules of a package, none of them decoded yet.
func packageTree(name string) *ast.TreeNode {
	return packageTrees.get(name, func() *ast.TreeNode {
		path := ast.Ref{ast.DefaultRootDocument, ast.StringTerm("gatepost")}
		for step := range strings.SplitSeq(name, ".") {
			path = append(path, ast.StringTerm(step))
		}
		module := &ast.Module{Package: &ast.Package{Path: path}}
		// OPA reads a node's Values only to learn that it has rules.
		some := []*ast.Rule{nil}
		tree := &ast.TreeNode{Key: path[len(path)-1].Value}
		rules, _ := part(partRules, name)
		for rule, encoded := range rules.members {
			graft(tree, &ast.TreeNode{Key: ast.String(rule), Values: some, Index: &lazyRules{encoded: encoded, module: module}})
		}
		return tree
	})
}

// lazyRules is an [ast.RuleIndex] that decodes its rules on first use and
// offers all of them for every input.
type lazyRules struct {
	encoded node
	module  *ast.Module
	once    sync.Once
	all     *ast.IndexResult
}

func (*lazyRules) Build([]*ast.Rule) bool { return true }

func (r *lazyRules) Lookup(resolver ast.ValueResolver) (*ast.IndexResult, error) {
	return r.AllRules(resolver)
}

func (r *lazyRules) AllRules(ast.ValueResolver) (*ast.IndexResult, error) {
	r.once.Do(func() { r.all = decodeDefinitions(r.encoded, r.module) })
	// OPA recycles the result with its slice and map, so those must be copies.
	result := ast.IndexResultPool.Get()
	rules := result.Rules[:0]
	*result = *r.all
	rules = append(rules, r.all.Rules...)
	result.Rules, result.Else = rules, maps.Clone(r.all.Else)
	return result, nil
}

// memo keeps values that are made on first use.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

func (m *memo[K, V]) get(key K, create func() V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil {
			m.values = map[K]V{}
		}
		value = create()
		m.values[key] = value
	}
	return value
}

// reserveStack grows the goroutine's stack in one step. OPA evaluates by deep
// recursion, and a stack that doubles on the way is copied each time. The frame
// is reserved on entry whether or not it is used, and unused it touches no page.
//
//go:noinline
func reserveStack(use bool) byte {
	if use {
		var frame [120 << 10]byte
		return frame[len(rego.Compiled)%len(frame)]
	}
	return 0
}
