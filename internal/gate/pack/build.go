package pack

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/policy"
)

// The children of a pack's root.
const (
	rootEntries  = iota // one for each objections rule
	rootData            // the data document
	rootGates           // the names of the gates
	rootRevision        // names the source that it was built from
)

// The children of an entry.
const (
	entryCondition = iota
	entryGate
	entryFix
	entryFile
	entryLine
	entryIndex   // the rule's position in its file
	entryPrompts // whether it is asked about prompts
	entryWhole   // whether it gives the whole set, and not one objection
	entryQuery   // body, result and the rules that they use; absent if those cannot be encoded
)

// Source reads the built-in policy in files, which is laid out like the rego folder.
func Source(files fs.FS) (*policy.Set, error) {
	set, err := policy.Load("", files, []string{"."}, false)
	if err == nil {
		delete(set.Modules, TestingFile)
	}
	return set, err
}

// Build compiles the built-in policy in files into the form that [Builtin] reads.
func Build(files fs.FS) ([]byte, error) {
	set, err := Source(files)
	if err != nil {
		return nil, err
	}
	listed, _ := object(set.Data, "gates", "unknown_programs")["tables"].([]any)
	for gate := range object(set.Data, "gates") {
		rows := Table(set, gate)
		if err := checkTable(set, rows, nil); err != nil {
			return nil, err
		}
		if len(rows) > 0 && !slices.Contains(listed, any(gate)) {
			return nil, fmt.Errorf("add %s to tables in gates/unknown_programs/data.yaml", gate)
		}
	}
	return (&builder{set: set, builtin: true}).build()
}

// builder compiles a set of gates into a pack.
type builder struct {
	set     *policy.Set
	builtin bool

	*writer
	program *policy.Program
	// uses and encoded hold what has been worked out for each group of rules of one name.
	uses    map[*ast.Rule][]*ast.TreeNode
	encoded map[*ast.TreeNode]offset
	// soundRows has the rows of tools tables that have been checked.
	soundRows map[string]bool
}

func (b *builder) build() (_ []byte, err error) {
	if b.program, err = policy.Compile(b.set); err != nil {
		return nil, err
	}
	b.writer = &writer{written: map[string]offset{}}
	b.uses, b.encoded = map[*ast.Rule][]*ast.TreeNode{}, map[*ast.TreeNode]offset{}
	b.soundRows = map[string]bool{}
	modules := b.program.Compiler.Modules
	fixes := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(modules)) {
		if name, isGate := GateName(modules[file]); isGate {
			fixes[name] = cmp.Or(fixes[name], Fix(modules[file]))
		}
		if b.builtin || strings.HasPrefix(file, "gatepost:") {
			continue
		}
		if err := b.checkData(modules[file]); err != nil {
			return nil, err
		}
	}
	var entries []offset
	var gates []string
	for _, file := range slices.Sorted(maps.Keys(modules)) {
		name, isGate := GateName(modules[file])
		for i, rule := range modules[file].Rules {
			if !isGate || !isEntry(rule) {
				continue
			}
			entry, err := b.entry(rule, name, fixes[name], file, i)
			if err != nil {
				return nil, err
			}
			entries, gates = append(entries, entry), append(gates, name)
		}
	}
	slices.Sort(gates)
	parts := []offset{b.list(kindArray, entries...), b.value(b.program.Data(nil)), b.texts(slices.Compact(gates))}
	revision := strings.Join(append(b.set.Revisions, checksum.Short(b.blob, 12)), " ")
	return b.finish(b.list(kindArray, append(parts, b.text(kindString, revision))...)), nil
}

// checkData refuses a reference to data that nothing provides, since the rule
// that holds it would never object.
func (b *builder) checkData(module *ast.Module) (err error) {
	for _, rule := range module.Rules {
		ast.WalkRefs(rule, func(ref ast.Ref) bool {
			if err == nil && !b.provides(ref) {
				err = policy.ErrorAt(rule.Location, policy.Dotted(ref)+
					" is defined by no rule, data.json or data.yaml of these policies, so this rule could not work")
			}
			return false
		})
	}
	return err
}

// provides reports whether a reference starts with something that exists. Keys
// further down in the data may be optional.
func (b *builder) provides(ref ast.Ref) bool {
	if len(ref) < 2 || !ref.HasPrefix(ast.DefaultRootRef) {
		return true
	}
	top, isText := ref[1].Value.(ast.String)
	return !isText || len(b.rulesAt(ref)) > 0 || b.program.Data([]string{string(top)}) != nil
}

// rulesAt returns the rules that a reference could lead to.
func (b *builder) rulesAt(ref ast.Ref) []*ast.Rule {
	return b.program.Compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{IncludeHiddenModules: true})
}

// queryFor returns the query that asks an objections rule. A rule that adds to
// the set is asked by itself; any other is asked for the whole set.
func queryFor(rule *ast.Rule) (body ast.Body, result *ast.Term, whole bool) {
	if rule.Head.RuleKind() == ast.MultiValue {
		return rule.Body, rule.Head.Key, false
	}
	body, result = policy.ValueOf(rule.Module.Package.Path.Append(ast.StringTerm(entryRule)))
	return body, result, true
}

func (b *builder) entry(rule *ast.Rule, gate, fix, file string, index int) (offset, error) {
	if head := rule.Head; len(head.Args) > 0 || len(head.Ref()) > 1 {
		return 0, policy.ErrorAt(rule.Location, "objections is not a set; write: objections contains {...} if { ... }")
	}
	var err error
	derive := &deriver{program: b.program, onRow: func(row ast.Value) {
		err = cmp.Or(err, b.checkUsedRow(row, rule.Location))
	}}
	required := derive.rule(rule, nil)
	if err != nil {
		return 0, err
	}
	body, result, whole := queryFor(rule)
	if whole {
		required = condition{}
	}
	used := b.usedBy(&ast.Rule{Head: &ast.Head{Key: result}, Body: body})
	prompts := mayReadPrompt(rule) || slices.ContainsFunc(used, func(group *ast.TreeNode) bool {
		return slices.ContainsFunc(group.Values, mayReadPrompt)
	})
	query, err := b.query(body, result, used)
	if err != nil && b.builtin {
		return 0, policy.ErrorAt(rule.Location, err.Error())
	}
	return b.list(
		kindArray,
		b.condition(required),
		b.text(kindString, gate),
		b.text(kindString, fix),
		b.text(kindString, file),
		b.number(rule.Location.Row),
		b.number(index),
		b.bool(prompts),
		b.bool(whole),
		query,
	), nil
}

// usedBy returns the groups of rules that a rule uses, directly or through others.
func (b *builder) usedBy(rule *ast.Rule) []*ast.TreeNode {
	groups, done := b.uses[rule]
	if done {
		return groups
	}
	ast.WalkRefs(rule, func(ref ast.Ref) bool {
		if !ref.HasPrefix(ast.DefaultRootRef) {
			return false
		}
		for _, used := range b.rulesAt(ref) {
			group := b.program.Compiler.RuleTree.Find(used.Ref().GroundPrefix())
			if slices.Contains(groups, group) {
				continue
			}
			groups = append(groups, group)
			for _, definition := range group.Values {
				groups = append(groups, b.usedBy(definition)...)
			}
		}
		return false
	})
	slices.SortFunc(groups, func(a, b *ast.TreeNode) int { return pathOf(a).Compare(pathOf(b)) })
	b.uses[rule] = slices.Compact(groups)
	return b.uses[rule]
}

func pathOf(group *ast.TreeNode) ast.Ref { return group.Values[0].Ref().GroundPrefix() }

// query encodes a query with the rules that it uses.
func (b *builder) query(body ast.Body, result *ast.Term, used []*ast.TreeNode) (at offset, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			at, err = b.list(kindAbsent), fmt.Errorf("%v", cause)
		}
	}()
	return b.list(kindArray, b.body(body), b.term(result), writeList(b.writer, kindArray, used, b.group)), nil
}

// group encodes the rules of one name, as OPA's own index lists them.
func (b *builder) group(group *ast.TreeNode) offset {
	if at, done := b.encoded[group]; done {
		return at
	}
	first := group.Values[0]
	if slices.ContainsFunc(
		group.Values,
		func(rule *ast.Rule) bool { return len(rule.Head.Ref().GroundPrefix()) > 1 },
	) ||
		len(group.Children) > 0 {
		panic(unsupported{"a dotted rule name"})
	}
	all, err := group.Index.AllRules(nil)
	if err != nil {
		panic(err)
	}
	// The index lists a rule once for each of its entries, in no fixed order.
	all.Rules = slices.DeleteFunc(slices.Clone(group.Values), func(rule *ast.Rule) bool { return rule.Default })
	slices.SortFunc(all.Rules, func(a, b *ast.Rule) int { return a.Location.Compare(b.Location) })
	b.encoded[group] = b.list(kindArray, b.value(first.Ref().GroundPrefix()), b.definitions(all))
	return b.encoded[group]
}
