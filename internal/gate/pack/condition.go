package pack

import (
	"slices"
	"sort"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// condition is something that must be true of an event for a rule to object to
// it. It is far cheaper to test than the rule, and never false if the rule would
// object. The zero value always holds.
type condition struct {
	kind kind
	// parts is for kindAll and kindAny.
	parts []condition
	// place says which values the other kinds test, and texts what against.
	place place
	texts []string
}

// place leads to values of the input or the settings. Its first step is "input"
// or the name of a setting, and each further step is a key, an index, or one of these.
type place []*ast.Term

func eachMember() *ast.Term { return ast.NullTerm() }
func lowerCase() *ast.Term  { return ast.InternedTerm(true) }

func followedBy(suffix ast.String) *ast.Term { return ast.ArrayTerm(ast.NewTerm(suffix)) }

func (p place) then(step *ast.Term) place { return append(slices.Clone(p), step) }

// trueText stands for the value true among the texts of a kindOneOf.
const trueText = "\x00true"

func (c condition) always() bool { return c.kind == kindNull }

func (c condition) equal(other condition) bool {
	return c.kind == other.kind && ast.Ref(c.place).Equal(ast.Ref(other.place)) && slices.Equal(c.texts, other.texts) &&
		slices.EqualFunc(c.parts, other.parts, condition.equal)
}

// join flattens the parts into one condition of kindAll or kindAny, and drops repeats.
func join(k kind, parts []condition) condition {
	joined := condition{kind: k}
	for _, part := range parts {
		flat := []condition{part}
		switch {
		case part.always() && k == kindAny:
			return condition{}
		case part.always():
			continue
		case part.kind == k:
			flat = part.parts
		}
		for _, c := range flat {
			if !slices.ContainsFunc(joined.parts, c.equal) {
				joined.parts = append(joined.parts, c)
			}
		}
	}
	switch {
	case len(joined.parts) == 1:
		return joined.parts[0]
	case len(joined.parts) == 0 && k == kindAll:
		return condition{}
	}
	return joined
}

func (w *writer) condition(c condition) offset {
	switch c.kind {
	case kindNull, kindAll, kindAny:
		return writeList(w, c.kind, c.parts, w.condition)
	default:
		texts := slices.Compact(slices.Sorted(slices.Values(c.texts)))
		return w.list(c.kind, w.terms(kindArray, c.place), w.texts(texts))
	}
}

// tester tests conditions against one event. It looks each place up once.
type tester struct {
	input    ast.Value
	settings Settings
	found    map[int][]ast.Value
}

func (t *tester) holds(c node) bool {
	switch k := c.kind(); k {
	case kindNull:
		return true
	case kindAll, kindAny:
		for i := range c.len() {
			if t.holds(c.child(i)) == (k == kindAny) {
				return k == kindAny
			}
		}
		return k == kindAll
	default:
		return slices.ContainsFunc(
			t.values(c.child(0)),
			func(value ast.Value) bool { return passes(k, value, c.child(1)) },
		)
	}
}

func passes(test kind, value ast.Value, texts node) bool {
	text, isText := value.(ast.String)
	listed := func(text string) bool {
		_, found := sort.Find(texts.len(), func(i int) int { return strings.Compare(text, texts.child(i).text()) })
		return found
	}
	switch test {
	case kindOneOf:
		return isText && listed(string(text)) || value == ast.Boolean(true) && listed(trueText)
	case kindNoneOf:
		return !isText || !listed(string(text))
	case kindContaining:
		for i := 0; isText && i < texts.len(); i++ {
			if strings.Contains(string(text), texts.child(i).text()) {
				return true
			}
		}
		return !isText // What a builtin makes of other values is left to it.
	default:
		return true
	}
}

func (t *tester) values(at node) []ast.Value {
	values, known := t.found[at.at]
	if known {
		return values
	}
	root := t.input
	if name := at.child(0).text(); name != "input" {
		root = t.settings(name)
	}
	if root != nil {
		values = []ast.Value{root}
	}
	for i := 1; i < at.len() && len(values) > 0; i++ {
		values = follow(values, decodeTerm(at.child(i)))
	}
	t.found[at.at] = values
	return values
}

// follow takes one step from each of the values.
func follow(values []ast.Value, step *ast.Term) (next []ast.Value) {
	for _, value := range values {
		switch change := step.Value.(type) {
		case *ast.Array:
			if text, ok := value.(ast.String); ok {
				suffix, _ := change.Elem(0).Value.(ast.String)
				value = text + suffix
			}
			next = append(next, value)
		case ast.Null:
			next = appendMembers(next, value)
		case ast.Boolean:
			if text, ok := value.(ast.String); ok {
				value = ast.String(strings.ToLower(string(text)))
			}
			next = append(next, value)
		default:
			if member := (&ast.Term{Value: value}).Get(step); member != nil {
				next = append(next, member.Value)
			}
		}
	}
	return next
}

func appendMembers(to []ast.Value, collection ast.Value) []ast.Value {
	add := func(member *ast.Term) { to = append(to, member.Value) }
	switch v := collection.(type) {
	case *ast.Array:
		v.Foreach(add)
	case ast.Set:
		v.Foreach(add)
	case ast.Object:
		v.Foreach(func(_, member *ast.Term) { add(member) })
	}
	return to
}
