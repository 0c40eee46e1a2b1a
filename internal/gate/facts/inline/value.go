package inline

import (
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// maxTexts bounds the possible texts of a value. Past it, the value is unknown.
const maxTexts = 32

type valueKind int

const (
	plain    valueKind = iota
	pathLike           // a path object, whose methods act on the file
	openFile           // a file that is open for writing
	sequence
	environment
)

// value is what is known of an expression.
type value struct {
	kind valueKind
	// texts holds the strings that it could be. None means that it is unknown.
	texts []string
	// items holds the elements of a sequence, and fields the members of an object.
	items  []value
	fields map[string]value
	// origin is the chain of names that it came from, such as requests.Session.
	origin string
}

func text(texts ...string) value { return value{texts: texts} }

// possible returns the strings that a value could be, which is at least one.
func (r *run) possible(v value) []string {
	switch {
	case v.kind == environment:
		return []string{r.host.Variable(shell.Everything)}
	case len(v.texts) == 0:
		return []string{r.Unknown}
	}
	return v.texts
}

// one returns the string that a value is, or an unknown part if it could be several.
func (r *run) one(v value) string {
	if len(v.texts) > 1 {
		v = r.unknownFrom(v)
	}
	return r.possible(v)[0]
}

// flatten returns all the text in a value, as printing it would show it.
func (r *run) flatten(values ...value) string {
	var all strings.Builder
	for _, v := range values {
		if v.kind == environment || len(v.texts) > 0 {
			all.WriteString(strings.Join(r.possible(v), "\n"))
		}
		if !r.host.Spend(len(v.items) + len(v.fields) + len(v.texts)*16) {
			break
		}
		all.WriteString(r.flatten(v.items...))
		for _, key := range slices.Sorted(maps.Keys(v.fields)) {
			all.WriteString(r.flatten(v.fields[key]))
		}
	}
	r.host.Spend(all.Len())
	return all.String()
}

// unknownFrom returns an unknown value that still carries the unknown parts in the given ones.
func (r *run) unknownFrom(values ...value) value {
	parts := r.Unknown
	for _, c := range r.flatten(values...) {
		if part := string(c); !shell.Known(part) && !strings.Contains(parts, part) {
			parts += part
		}
	}
	if parts == r.Unknown {
		return value{}
	}
	return text(parts)
}

// combine applies a function to every pair of the texts that two values could be.
func (r *run) combine(a, b value, join func(a, b string) string) value {
	left, right := r.possible(a), r.possible(b)
	if len(left)*len(right) > maxTexts {
		return r.unknownFrom(a, b)
	}
	combined := value{}
	if a.kind == pathLike {
		combined.kind = pathLike
	}
	for _, x := range left {
		for _, y := range right {
			if joined := join(x, y); r.host.Spend(len(joined)) {
				combined.texts = append(combined.texts, joined)
			}
		}
	}
	return combined
}

func (r *run) convert(v value, change func(string) string) value {
	return r.combine(v, text(""), func(a, _ string) string { return change(a) })
}

func concatenate(a, b string) string { return a + b }

func joinPaths(a, b string) string {
	if strings.HasPrefix(b, "/") {
		return b
	}
	return a + "/" + b
}

// either returns a value that could be any of the given ones.
func (r *run) either(values ...value) value {
	if len(values) == 0 {
		return value{}
	}
	merged := values[len(values)-1]
	if merged.texts = nil; merged.kind == environment {
		return merged
	}
	for _, v := range values {
		if v.kind == sequence {
			return value{kind: sequence, items: v.items, fields: choices(values)}
		}
		for _, possible := range r.possible(v) {
			if !slices.Contains(merged.texts, possible) {
				merged.texts = append(merged.texts, possible)
			}
		}
		if len(merged.texts) > maxTexts {
			return r.unknownFrom(values...)
		}
	}
	return merged
}

// choices keeps the other sequences that a sequence could be, as its fields.
func choices(values []value) map[string]value {
	fields := map[string]value{}
	for i, v := range values[:min(len(values), maxTexts)] {
		fields[string(rune('A'+i))] = v
	}
	return fields
}

// element returns what a loop over a value yields.
func (r *run) element(v value) value {
	switch {
	case v.kind == sequence:
		return r.either(v.items...)
	case v.kind == environment && r.Language == Python:
		return value{}
	case v.kind == pathLike:
		return v
	}
	return r.unknownFrom(v)
}

// arguments holds the arguments of a call.
type arguments struct {
	positional []value
	named      map[string]value
}

// get returns the argument at an index or, failing that, of one of the names.
// The members of an object among the arguments count as named.
func (a arguments) get(index int, names ...string) (value, bool) {
	for _, name := range names {
		if v, ok := a.named[name]; ok {
			return v, true
		}
	}
	if index >= 0 && index < len(a.positional) {
		return a.positional[index], true
	}
	for _, object := range a.positional {
		for _, name := range names {
			if v, ok := object.fields[name]; ok {
				return v, true
			}
		}
	}
	return value{}, false
}

func (a arguments) at(index int, names ...string) value {
	v, _ := a.get(index, names...)
	return v
}

func (a arguments) all() value { return value{items: a.positional, fields: a.named} }
