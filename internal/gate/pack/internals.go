package pack

import (
	"maps"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// This file holds all that relies on how OPA works inside. After an upgrade of
// OPA, TestPackAgreesWithOPA says whether it still does.

// decodedQuery is a query with a stand-in for the compiler that holds only the
// rules which it uses.
type decodedQuery struct {
	body     ast.Body
	result   *ast.Term
	compiler *ast.Compiler
}

func (p *Pack) decodeQuery(n node) *decodedQuery {
	root := new(ast.TreeNode)
	// OPA reads a node's Values only to learn that it has rules.
	some := []*ast.Rule{nil}
	for _, rules := range each(n.child(2), func(group node) *lazyRules { return p.groups.get(group, newLazyRules) }) {
		tree := root
		for _, step := range rules.path {
			if tree.Children == nil {
				tree.Children = map[ast.Value]*ast.TreeNode{}
			}
			next := tree.Children[step.Value]
			if next == nil {
				next = &ast.TreeNode{Key: step.Value}
				tree.Children[step.Value], tree.Sorted = next, append(tree.Sorted, step.Value)
			}
			tree = next
		}
		tree.Values, tree.Index = some, rules
	}
	return &decodedQuery{decodeBody(n.child(0)), decodeTerm(n.child(1)), &ast.Compiler{RuleTree: root}}
}

// lazyRules is an [ast.RuleIndex] that decodes its rules on first use and
// offers all of them for every input.
type lazyRules struct {
	path    ast.Ref
	encoded node
	once    sync.Once
	all     *ast.IndexResult
}

func newLazyRules(group node) *lazyRules {
	return &lazyRules{path: each(group.child(0), decodeTerm), encoded: group.child(1)}
}

func (*lazyRules) Build([]*ast.Rule) bool { return true }

func (r *lazyRules) Lookup(resolver ast.ValueResolver) (*ast.IndexResult, error) {
	return r.AllRules(resolver)
}

func (r *lazyRules) AllRules(ast.ValueResolver) (*ast.IndexResult, error) {
	r.once.Do(func() {
		r.all = decodeDefinitions(r.encoded, &ast.Module{Package: &ast.Package{Path: r.path[:len(r.path)-1]}})
	})
	// OPA recycles the result with its slice and map, so those must be copies.
	result := ast.IndexResultPool.Get()
	rules := result.Rules[:0]
	*result = *r.all
	rules = append(rules, r.all.Rules...)
	result.Rules, result.Else = rules, maps.Clone(r.all.Else)
	return result, nil
}

// ruleCache is OPA's cache without the results of functions. Gates seldom
// repeat a call, and filing each by its arguments costs more than the repeats.
type ruleCache struct{ topdown.VirtualCache }

func (c ruleCache) Put(key ast.Ref, value *ast.Term) {
	if _, isCall := key[0].Value.(ast.Ref); !isCall {
		c.VirtualCache.Put(key, value)
	}
}
