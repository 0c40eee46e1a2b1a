package pack

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/open-policy-agent/opa/v1/ast"
)

// call notes what a call of a builtin or a function requires.
func (d *deriver) call(expr *ast.Expr) {
	operands, name := expr.Operands(), expr.Operator().String()
	if expr.IsEquality() {
		pattern, other := operands[0], operands[1]
		if _, isVar := pattern.Value.(ast.Var); !isVar {
			pattern, other = other, pattern
		}
		d.unify(pattern, d.value(other))
		return
	}
	arity := d.program.Compiler.GetArity(expr.Operator())
	if arity < 0 || arity > len(operands) {
		return
	}
	args := make([]known, arity)
	for i := range args {
		args[i] = d.value(operands[i])
	}
	if name == libraryPackage+".tools.table" {
		if gate, ok := args[0].constant().(ast.String); ok &&
			d.program.Data([]string{"gates", string(gate), "tools"}) == nil {
			d.onRow(nil)
		}
	}
	switch {
	case name == libraryPackage+".tools.objections":
		for _, row := range args[0].choices {
			d.onRow(row)
		}
	case expr.Operator().HasPrefix(ast.DefaultRootRef):
		rules := d.program.Compiler.GetRulesExact(expr.Operator())
		if d.requireOneOf(rules, args); len(operands) > arity {
			d.unify(operands[arity], d.result(rules, args))
		}
	case len(operands) > arity:
		d.unify(operands[arity], resultOf(name, args))
	default:
		d.test(name, args)
	}
}

// resultOf describes what a builtin returns.
func resultOf(builtin string, args []known) known {
	switch {
	case builtin == ast.Lower.Name && args[0].place != nil:
		return known{place: args[0].place.then(lowerCase()), orEmpty: args[0].orEmpty}
	case builtin == ast.Concat.Name && args[0].constant() == ast.String("") && len(args[1].items) == 2:
		return withSuffix(args[1].items[0], args[1].items[1])
	case builtin != ast.ObjectGet.Name || !isEmpty(args[2].constant()):
		return known{}
	}
	if key, ok := args[1].constant().(ast.String); ok && args[0].place != nil {
		return known{place: args[0].place.then(ast.NewTerm(key)), orEmpty: true}
	}
	// The key must be a first element, such as argv[0]: a whole list would be a path of keys.
	if args[0].choices != nil && args[1].place != nil &&
		args[1].place[len(args[1].place)-1].Equal(ast.InternedTerm(0)) {
		return known{choices: append(follow(args[0].choices, eachMember()), args[2].constant())}
	}
	return known{}
}

// withSuffix describes two texts that are joined, if the second is a constant.
func withSuffix(text, suffix known) known {
	ending, isText := suffix.constant().(ast.String)
	if start, ok := text.constant().(ast.String); ok && isText {
		return known{choices: []ast.Value{start + ending}}
	}
	if !isText || text.place == nil || text.orEmpty {
		return known{}
	}
	return known{place: text.place.then(followedBy(ending))}
}

func isEmpty(constant ast.Value) bool {
	if collection, ok := constant.(interface{ Len() int }); ok {
		return collection.Len() == 0
	}
	return constant == ast.String("")
}

// test notes what a builtin requires in order to be true.
func (d *deriver) test(builtin string, args []known) {
	whole := func(text string) string { return text }
	switch builtin {
	case ast.Equal.Name:
		d.requireEqual(args[0], args[1])
	case ast.NotEqual.Name:
		d.requireOther(args[0], args[1].constant())
	case ast.Member.Name:
		d.requireEqual(args[0], d.member(args[1], known{}))
	case ast.StartsWith.Name, ast.EndsWith.Name, ast.Contains.Name:
		d.requireText(args[0], args[1].choices, whole)
	case ast.AnyPrefixMatch.Name, ast.AnySuffixMatch.Name:
		if !slices.ContainsFunc(args[1].choices, ast.IsScalar) {
			d.requireText(args[0], follow(args[1].choices, eachMember()), whole)
		}
	case ast.GlobMatch.Name:
		d.requireText(args[2], args[0].choices, globLiteral)
	case ast.RegexMatch.Name:
		d.requireText(args[1], args[0].choices, regexLiteral)
	}
}

// negatedCall understands only "not x in constants", where x is sure to exist.
func (d *deriver) negatedCall(expr *ast.Expr) {
	operands := expr.Operands()
	if !expr.Operator().Equal(ast.Member.Ref()) || len(operands) != 2 {
		return
	}
	if name, ok := operands[0].Value.(ast.Var); ok && ast.IsConstant(operands[1].Value) {
		d.requireOther(d.vars[name], appendMembers(nil, operands[1].Value)...)
	}
}

func (d *deriver) requireOther(value known, than ...ast.Value) {
	if texts, ok := textsOf(than, false); ok {
		d.require(kindNoneOf, value, texts)
	}
}

// requireText notes that the value holds the literal part of one of the patterns.
func (d *deriver) requireText(value known, patterns []ast.Value, literal func(string) string) {
	texts, ok := textsOf(patterns, false)
	for i, pattern := range texts {
		texts[i] = literal(pattern)
		ok = ok && texts[i] != "" && !strings.ContainsRune(texts[i], utf8.RuneError)
	}
	if ok {
		d.require(kindContaining, value, texts)
	}
}

// globLiteral returns text that everything which matches the glob holds.
func globLiteral(glob string) (longest string) {
	if end := strings.IndexAny(glob, `[{\`); end >= 0 {
		glob = glob[:end]
	}
	for _, run := range strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// regexLiteral returns text that everything which matches the expression holds.
func regexLiteral(pattern string) (longest string) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	parts := []*syntax.Regexp{parsed}
	if parsed.Op == syntax.OpConcat {
		parts = parsed.Sub
	}
	for _, part := range parts {
		if part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase == 0 && len(string(part.Rune)) > len(longest) {
			longest = string(part.Rune)
		}
	}
	return longest
}
