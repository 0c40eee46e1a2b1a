// Package pack evaluates sets of gates with OPA, without parsing or compiling
// them on each call.
//
// A pack holds the rules as OPA's compiler leaves them, and their data, in one
// string that is read in place. go generate makes the built-in pack; the pack of
// a source's own policies is kept in the cache folder. Each objections rule comes
// with a condition that is derived from it, and is decoded and evaluated only for
// events that meet it. So the cost of a decision hardly grows with the pack.
package pack

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/gatepost/gatepost/internal/policy"
	"github.com/gatepost/gatepost/rego"
)

// SettingsRoot is the key of the data document that holds the [Settings].
const SettingsRoot = "gatepost_settings"

// Settings returns what the built-in gates read as data.gatepost_settings.NAME,
// or nil if that is not set. It is called only when a gate asks.
type Settings func(name string) ast.Value

// Pack is a compiled set of gates. It is safe for concurrent use.
type Pack struct {
	root node
	// source compiles the gates in OPA's ordinary way. That is needed for Rego
	// which a pack cannot hold, and to find the line of an error.
	source func() (*policy.Program, error)

	queries memo[*decodedQuery]
	groups  memo[*lazyRules]
	data    memo[ast.Value]
}

func newPack(blob string, load func() (*policy.Set, error)) *Pack {
	return &Pack{root: rootOf(blob), source: sync.OnceValues(func() (*policy.Program, error) {
		set, err := load()
		if err != nil {
			return nil, err
		}
		return policy.Compile(set)
	})}
}

// Builtin returns the built-in gates.
var Builtin = sync.OnceValue(func() *Pack {
	return newPack(rego.Compiled, func() (*policy.Set, error) { return Source(rego.FS) })
})

// Open compiles someone's own gates. Unless cacheName is empty, the result is
// cached under it. An error names the file and line at fault.
func Open(files *policy.Listing, cacheName string) (*Pack, error) {
	load := func() (*policy.Set, error) {
		set, err := files.Load()
		if err != nil {
			return nil, err
		}
		return set, Prepare(set)
	}
	build := func() ([]byte, error) {
		set, err := load()
		if err != nil {
			return nil, err
		}
		return (&builder{set: set}).build()
	}
	if cacheName != "" {
		uncached := build
		build = func() ([]byte, error) { return files.Cached(cacheName, uncached) }
	}
	blob, err := build()
	if err != nil {
		return nil, err
	}
	return newPack(unsafe.String(unsafe.SliceData(blob), len(blob)), load), nil
}

// Gates returns the sorted names of the gates.
func (p *Pack) Gates() []string { return each(p.root.child(rootGates), node.text) }

// Revision returns the revisions that the pack's bundles state, and then a hash of its content.
func (p *Pack) Revision() string { return p.root.child(rootRevision).text() }

// Texts returns a list of texts from the pack's data, or nil if there is none.
func (p *Pack) Texts(path ...string) []string {
	if list, found := p.root.child(rootData).find(path...); found {
		return each(list, node.text)
	}
	return nil
}

// Question is an event as the gates are asked about it.
type Question struct {
	Input *ast.Term
	Now   time.Time
	// Prompt says that the event is a prompt, which only rules about prompts judge.
	Prompt bool
	// Settings is nil for gates other than the built-in ones.
	Settings Settings
}

// Result holds the objections of one rule that was evaluated.
type Result struct {
	Gate string
	// Fix is the advice in the gate's METADATA.
	Fix string
	// File and Line say where the rule is.
	File string
	Line int
	// Objections is sorted, and may be empty.
	Objections []ast.Value
}

// Candidates returns the rules that could object to the event.
func (p *Pack) Candidates(question Question) (rules []Rule) {
	entries := p.root.child(rootEntries)
	test := tester{input: question.Input.Value, settings: question.Settings, found: map[int][]ast.Value{}}
	for i := range entries.len() {
		entry := entries.child(i)
		if (!question.Prompt || entry.child(entryPrompts).isTrue()) && test.holds(entry.child(entryCondition)) {
			rules = append(rules, Rule(entry))
		}
	}
	return rules
}

// Rule is one objections rule of a pack.
type Rule node

// Eval evaluates the given rules.
func (p *Pack) Eval(ctx context.Context, rules []Rule, question Question) ([]Result, error) {
	data := func(path []string) ast.Value {
		if len(path) > 1 && path[0] == SettingsRoot && question.Settings != nil {
			return policy.Descend(question.Settings(path[1]), path[2:])
		}
		return p.read(path)
	}
	query := policy.Query{Input: question.Input, Now: question.Now, Cache: ruleCache{topdown.NewVirtualCache()}}
	results := make([]Result, len(rules))
	for i, rule := range rules {
		entry := node(rule)
		result := &results[i]
		*result = Result{
			Gate: entry.child(entryGate).text(), Fix: entry.child(entryFix).text(),
			File: entry.child(entryFile).text(), Line: entry.child(entryLine).number(),
		}
		values, err := p.evalRule(ctx, entry, data, query)
		if err == nil && entry.child(entryWhole).isTrue() {
			values, err = wholeSet(values)
		}
		if err != nil {
			return nil, fmt.Errorf("gate %s (%s:%d): %w", result.Gate, result.File, result.Line, err)
		}
		slices.SortFunc(values, ast.Value.Compare)
		result.Objections = slices.CompactFunc(values, ast.ValueEqual)
	}
	return results, nil
}

func (p *Pack) evalRule(ctx context.Context, entry node, data policy.Data, query policy.Query) ([]ast.Value, error) {
	if encoded := entry.child(entryQuery); encoded.kind() != kindAbsent {
		decoded := p.queries.get(encoded, p.decodeQuery)
		query.Body, query.Result = decoded.body, decoded.result
		values, err := (&policy.Program{Compiler: decoded.compiler, Data: data}).Eval(ctx, query)
		if err == nil || ctx.Err() != nil {
			return values, err
		}
	}
	source, err := p.source()
	if err != nil {
		return nil, err
	}
	rule := source.Compiler.Modules[entry.child(entryFile).text()].Rules[entry.child(entryIndex).number()]
	query.Body, query.Result, _ = queryFor(rule)
	query.Cache = nil
	return (&policy.Program{Compiler: source.Compiler, Data: data}).Eval(ctx, query)
}

func wholeSet(values []ast.Value) ([]ast.Value, error) {
	if len(values) == 0 {
		return nil, fmt.Errorf("%s is undefined", entryRule)
	}
	switch values[0].(type) {
	case ast.Set, *ast.Array:
		return appendMembers(nil, values[0]), nil
	}
	return nil, fmt.Errorf("%[1]s is not a set; write: %[1]s contains {...} if { ... }", entryRule)
}

// read decodes no more of the data than the path leads to.
func (p *Pack) read(path []string) ast.Value {
	at := p.root.child(rootData)
	for ; len(path) > 0 && at.kind() == kindObject; path = path[1:] {
		var ok bool
		if at, ok = at.find(path[0]); !ok {
			return nil
		}
	}
	return policy.Descend(p.data.get(at, func(n node) ast.Value { return decodeTerm(n).Value }), path)
}

// memo keeps what is made of a pack's nodes on first use.
type memo[V any] struct {
	mu     sync.Mutex
	values map[int]V
}

func (m *memo[V]) get(key node, create func(node) V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[key.at]
	if !ok {
		if m.values == nil {
			m.values = map[int]V{}
		}
		value = create(key)
		m.values[key.at] = value
	}
	return value
}
