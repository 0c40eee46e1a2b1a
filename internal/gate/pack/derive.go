package pack

import (
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/policy"
)

// maxCallDepth is how far a condition follows the rules that a rule uses.
const maxCallDepth = 3

// known is what can be told of a value from the policy alone. The zero value says nothing.
type known struct {
	// place is where in the event the value comes from.
	place place
	// orEmpty says that it is an empty default if that place does not exist.
	orEmpty bool
	// choices holds the constants of which it is one.
	choices []ast.Value
	// items describes the elements of an array.
	items []known
	// oneOf describes the values of which it is one, where those are not all constants.
	oneOf []known
	// toHaveMembers is what a comprehension requires in order not to be empty, and
	// memberChoices holds the constants that its members can be.
	toHaveMembers condition
	memberChoices []ast.Value
}

func (k known) constant() ast.Value {
	if len(k.choices) == 1 {
		return k.choices[0]
	}
	return nil
}

// deriver reads a compiled rule's body from top to bottom and notes what each
// expression requires of the event. Whatever it does not understand requires
// nothing, so no way of writing a rule can keep it from being evaluated.
type deriver struct {
	program *policy.Program
	// onRow is told each constant that is used as a row of a tools table, and nil for a missing table.
	onRow    func(ast.Value)
	depth    int
	vars     map[ast.Var]known
	required []condition
}

// rule returns what a rule, or any of its else branches, requires when it is given args.
func (d *deriver) rule(rule *ast.Rule, args []known) condition {
	var branches []condition
	for ; rule != nil; rule = rule.Else {
		branches = append(branches, join(kindAll, d.enter(rule, args).required))
	}
	return join(kindAny, branches)
}

// enter reads one definition of a rule or function.
func (d *deriver) enter(rule *ast.Rule, args []known) *deriver {
	inner := &deriver{program: d.program, onRow: d.onRow, depth: d.depth + 1, vars: map[ast.Var]known{}}
	for i, parameter := range rule.Head.Args {
		inner.unify(parameter, args[i])
	}
	inner.body(rule.Body)
	return inner
}

// result describes the value of a rule or function that has one definition.
func (d *deriver) result(rules []*ast.Rule, args []known) known {
	if len(rules) != 1 || rules[0].Else != nil || d.depth > maxCallDepth {
		return known{}
	}
	return d.enter(rules[0], args).value(rules[0].Head.Value)
}

// requireOneOf notes that one of the definitions of a rule or function must hold.
func (d *deriver) requireOneOf(rules []*ast.Rule, args []known) {
	if d.depth > maxCallDepth || len(rules) == 0 {
		return
	}
	branches := make([]condition, len(rules))
	for i, rule := range rules {
		if !rule.Default {
			branches[i] = d.rule(rule, args)
		}
	}
	d.required = append(d.required, join(kindAny, branches))
}

func (d *deriver) require(test kind, of known, texts []string) {
	if len(of.oneOf) > 0 {
		branches := make([]condition, len(of.oneOf))
		for i, value := range of.oneOf {
			branch := new(deriver)
			branch.require(test, value, texts)
			branches[i] = join(kindAll, branch.required)
		}
		d.required = append(d.required, join(kindAny, branches))
	}
	defaultPasses := test != kindOneOf && test != kindContaining || slices.Contains(texts, "")
	if of.place == nil || of.orEmpty && defaultPasses {
		return
	}
	// A test of a value implies that it exists.
	d.required = slices.DeleteFunc(d.required, func(c condition) bool {
		return c.kind == kindExists && ast.Ref(of.place).HasPrefix(ast.Ref(c.place))
	})
	d.required = append(d.required, condition{kind: test, place: of.place, texts: texts})
}

func (d *deriver) body(body ast.Body) {
	for _, expr := range body {
		if len(expr.With) > 0 {
			continue
		}
		switch terms := expr.Terms.(type) {
		case *ast.Term:
			if !expr.Negated {
				d.value(terms)
			}
		case []*ast.Term:
			if expr.Negated {
				d.negatedCall(expr)
			} else {
				d.call(expr)
			}
		}
	}
}

// unify matches a pattern, which may bind variables, against a value.
func (d *deriver) unify(pattern *ast.Term, value known) {
	switch v := pattern.Value.(type) {
	case ast.Var:
		if _, bound := d.vars[v]; !bound {
			d.vars[v] = value
			return
		}
	case *ast.Array:
		if len(value.items) == v.Len() {
			for i, item := range value.items {
				d.unify(v.Elem(i), item)
			}
			return
		}
	}
	d.requireEqual(d.value(pattern), value)
}

func (d *deriver) requireEqual(a, b known) {
	if a.place == nil && (b.place != nil || a.choices != nil) {
		a, b = b, a
	}
	if texts, ok := textsOf(b.choices, true); ok {
		d.require(kindOneOf, a, texts)
	}
	for i, item := range a.items {
		if b.choices != nil {
			d.requireEqual(item, known{choices: follow(b.choices, ast.InternedTerm(i))})
		}
	}
}

// textsOf spells constants for a condition, if they are all text or, where
// allowed, the value true.
func textsOf(constants []ast.Value, orTrue bool) (texts []string, ok bool) {
	for _, constant := range constants {
		if text, isText := constant.(ast.String); isText {
			texts = append(texts, string(text))
		} else if orTrue && constant == ast.Boolean(true) {
			texts = append(texts, trueText)
		} else {
			return nil, false
		}
	}
	return texts, len(texts) > 0
}

// value describes a term that must be defined for the body to go on.
func (d *deriver) value(term *ast.Term) known {
	if ast.IsConstant(term.Value) {
		return known{choices: []ast.Value{term.Value}}
	}
	switch v := term.Value.(type) {
	case ast.Var:
		return d.vars[v]
	case ast.Ref:
		value, steps := d.start(v)
		for _, step := range steps {
			value = d.member(value, d.value(step))
		}
		if last := len(value.place) - 1; last == 0 || last > 0 && value.place[last].Equal(eachMember()) {
			d.require(kindExists, value, nil)
		}
		return value
	case *ast.Array:
		var array known
		v.Foreach(func(item *ast.Term) { array.items = append(array.items, d.value(item)) })
		return array
	case *ast.SetComprehension:
		return d.comprehension(v.Body, v.Term)
	case *ast.ArrayComprehension:
		return d.comprehension(v.Body, v.Term)
	case *ast.ObjectComprehension:
		return d.comprehension(v.Body, v.Value)
	}
	return known{}
}

func (d *deriver) comprehension(body ast.Body, member *ast.Term) known {
	inner := &deriver{program: d.program, onRow: d.onRow, depth: d.depth, vars: maps.Clone(d.vars)}
	inner.body(body)
	choices := inner.value(member).choices
	return known{toHaveMembers: join(kindAll, inner.required), memberChoices: choices}
}

// start describes the input, variable, rule or data with which a reference
// begins, and returns its remaining steps.
func (d *deriver) start(ref ast.Ref) (known, []*ast.Term) {
	if ref.HasPrefix(ast.InputRootRef) {
		return known{place: place{ast.StringTerm("input")}}, ref[1:]
	}
	if !ref.HasPrefix(ast.DefaultRootRef) {
		return d.value(ref[0]), ref[1:]
	}
	tree, path := d.program.Compiler.RuleTree.Child(ref[0].Value), []string{}
	for i, step := range ref[1:] {
		key, isText := step.Value.(ast.String)
		if name, isVar := step.Value.(ast.Var); isVar {
			key, isText = d.vars[name].constant().(ast.String)
		}
		if !isText {
			break
		}
		if path = append(path, string(key)); tree != nil {
			tree = tree.Child(key)
		}
		if tree != nil && len(tree.Values) > 0 {
			return d.ruleValue(tree, len(ref) > i+2), ref[i+2:]
		}
	}
	if len(path) > 1 && path[0] == SettingsRoot && isOptional(path[1]) && d.program.Data(path[:1]) == nil {
		return known{place: place{ref[2]}}, ref[3:]
	}
	if tree == nil {
		if value := d.program.Data(path); value != nil {
			return known{choices: []ast.Value{value}}, ref[1+len(path):]
		}
	}
	return known{}, nil
}

// isOptional reports whether a setting may be unset, and costs nothing to look at.
func isOptional(setting string) bool { return setting == "scopes" || setting == "unknown_programs" }

// ruleValue describes a rule that is read. A set or object that rules build up
// is defined even when it is empty, so only reading a member requires anything.
func (d *deriver) ruleValue(tree *ast.TreeNode, readsMember bool) known {
	if len(tree.Children) > 0 {
		return known{}
	}
	first := tree.Values[0]
	builtUp := first.Head.RuleKind() == ast.MultiValue || !first.Head.Ref().IsGround()
	if readsMember || !builtUp {
		d.requireOneOf(tree.Values, nil)
	}
	if builtUp {
		return known{}
	}
	return d.result(tree.Values, nil)
}

// member describes of[key], which must exist.
func (d *deriver) member(of, key known) known {
	d.required = append(d.required, of.toHaveMembers)
	step := eachMember()
	switch constant := key.constant().(type) {
	case ast.String, ast.Number:
		step = ast.NewTerm(constant)
	}
	if of.place != nil {
		return known{place: of.place.then(step)}
	}
	if of.choices == nil {
		return known{oneOf: of.items, choices: of.memberChoices}
	}
	var keys []ast.Value
	for _, collection := range of.choices {
		switch v := collection.(type) {
		case ast.Object:
			keys = appendMembers(keys, ast.NewArray(v.Keys()...))
		case ast.Set:
			keys = appendMembers(keys, v)
		default:
			keys = append(keys, ast.Null{}) // An array's keys are no text.
		}
	}
	d.requireEqual(key, known{choices: keys})
	return known{choices: follow(of.choices, step)}
}
