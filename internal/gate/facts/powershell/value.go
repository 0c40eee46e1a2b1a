package powershell

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// kind is what an item is. The comments say what its text holds.
type kind int

const (
	textual     kind = iota // the text, which may be unknown
	null                    // nothing
	boolean                 // True or False
	number                  // the digits
	file                    // its path, or a pattern for many
	process                 // the program's name, or a pattern for many
	environment             // an unknown part for the variables that are listed
	block                   // the source of a script block
	code                    // text that was made into a script block
	table                   // nothing; a hash table or an object with known fields
	object                  // the name of its .NET class
	class                   // the name of a .NET class
	nested                  // nothing; a list within a list, which is its only field
)

// item is one object.
type item struct {
	kind   kind
	text   string
	fields *fields
	script *syntax.Node
}

// fields holds the members of an object by their names in lower case.
type fields struct{ values map[string]value }

// form is one of the things that a value could be.
type form struct {
	items []item
	// isList tells a list of one item from the item.
	isList bool
}

// value holds every form that an expression could have. No form at all is the
// same as one without items.
type value []form

func single(it item) value { return value{{items: []item{it}}} }

func text(content string) value { return single(item{text: content}) }

func list(items ...item) value { return value{{items: items, isList: true}} }

func truthValue(holds bool) value {
	if holds {
		return single(item{kind: boolean, text: "True"})
	}
	return single(item{kind: boolean, text: "False"})
}

func newObject(k kind, name string, members map[string]value) item {
	return item{kind: k, text: name, fields: &fields{values: members}}
}

// lines returns a program's output as PowerShell sees it.
func lines(output string) value {
	var items []item
	for _, line := range shell.Split(output, "\r\n") {
		items = append(items, item{text: line})
	}
	return value{{items: items}}
}

func (it item) field(name string) value {
	if it.fields == nil {
		return nil
	}
	return it.fields.values[name]
}

// asValue undoes the wrapping of a list within a list.
func (it item) asValue() value {
	if it.kind == nested {
		return it.field("")
	}
	return single(it)
}

// items returns the items of all forms, each once if there are several forms.
func (v value) items() (all []item) {
	if len(v) == 1 {
		return v[0].items
	}
	seen := map[item]bool{}
	for _, f := range v {
		for _, it := range f.items {
			if !seen[it] {
				seen[it], all = true, append(all, it)
			}
		}
	}
	return all
}

// sole returns the item that a value certainly is.
func (v value) sole() (item, bool) {
	if len(v) != 1 || len(v[0].items) != 1 || v[0].isList {
		return item{}, false
	}
	return v[0].items[0], true
}

// known returns the text that a value certainly is.
func (v value) known() (string, bool) {
	it, ok := v.sole()
	return it.text, ok && it.kind <= number && shell.Known(it.text)
}

// combinations yields every way to take one form of each value. If there are too
// many, it makes sure that each form is in at least one.
func combinations(values ...value) iter.Seq[[]form] {
	return func(yield func([]form) bool) {
		total, widest := 1, 1
		for _, v := range values {
			total, widest = min(total*max(len(v), 1), shell.MaxValues+1), max(widest, len(v))
		}
		all := total <= shell.MaxValues
		if !all {
			total = widest
		}
		for round := range total {
			forms := make([]form, len(values))
			for i, v := range values {
				if len(v) > 0 {
					forms[i] = v[round%len(v)]
				}
				if all {
					round /= max(len(v), 1)
				}
			}
			if !yield(forms) {
				return
			}
		}
	}
}

// combine returns all that a function gives for the combinations of some values.
func (sh *Shell) combine(compute func([]form) value, values ...value) (result value) {
	for forms := range combinations(values...) {
		size := 0
		for _, f := range forms {
			size += len(f.items)
		}
		if !sh.session.Spend(0, itemBytes*(size+len(forms))) {
			break
		}
		result = sh.either(result, compute(forms).orEmpty())
	}
	return result
}

// itemBytes is about the memory that an item takes.
const itemBytes = 40

func (v value) orEmpty() value {
	if len(v) == 0 {
		return value{{}}
	}
	return v
}

// either returns the forms of both values, each once.
func (sh *Shell) either(v, more value) value {
	if len(v) == 0 {
		return more
	}
	for _, f := range more {
		sh.session.Spend(0, len(v)*(1+len(f.items)))
		if !slices.ContainsFunc(v, func(have form) bool { return slices.Equal(have.items, f.items) }) {
			v = append(slices.Clip(v), f)
		}
	}
	if len(v) <= shell.MaxValues {
		return v
	}
	const kept = shell.MaxValues - 1
	return append(slices.Clone(v[:kept]), sh.derive(v[kept:])...)
}

// concat returns the items of the values, one after another.
func (sh *Shell) concat(values ...value) value {
	return sh.combine(func(forms []form) value {
		var joined form
		for _, f := range forms {
			joined.items, joined.isList = append(joined.items, f.items...), joined.isList || f.isList
		}
		return value{joined}
	}, values...)
}

// each replaces every item of a value by what a function gives for it.
func (sh *Shell) each(v value, convert func(item) value) value {
	return sh.combine(func(forms []form) value {
		parts := make([]value, len(forms[0].items), len(forms[0].items)+1)
		for i, it := range forms[0].items {
			parts[i] = convert(it)
		}
		return sh.concat(append(parts, value{{isList: forms[0].isList}})...)
	}, v)
}

// unknown returns a value that tells nothing, such as a number or a date.
func (sh *Shell) unknown() value { return text(sh.plain) }

// derive returns an unknown value that is computed from the given ones.
func (sh *Shell) derive(values ...value) value {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = sh.flatten(v)
	}
	if sources := sh.session.Sources(texts...); sources.Variables == nil && sources.Producers == nil &&
		!sources.Many && sh.session.Relative(strings.Join(texts, " ")) {
		return sh.unknown()
	}
	return text(sh.session.Derive("$(…)", texts...))
}

// flatten returns all the text in a value, an item to a line.
func (sh *Shell) flatten(v value) string { return sh.join(form{items: v.items()}, "\n") }

// join returns the text of a form's items with a separator between them.
func (sh *Shell) join(f form, separator string) string {
	texts := make([]string, len(f.items))
	for i, it := range f.items {
		texts[i] = sh.textOf(it)
		if !sh.session.Spend(0, len(texts[i])+len(separator)) {
			return ""
		}
	}
	return strings.Join(texts, separator)
}

func (sh *Shell) textOf(it item) string {
	if it.kind != table && it.kind != nested {
		return it.text
	}
	var texts []string
	sh.session.Nest(func() {
		for _, name := range slices.Sorted(maps.Keys(it.fields.values)) {
			texts = append(texts, strings.TrimPrefix(name+"="+sh.flatten(it.field(name)), "="))
		}
	})
	return strings.Join(texts, "\n")
}

// texts returns the text of each item that a value could hold, apart from empty ones.
func (sh *Shell) texts(v value) (all []string) {
	for _, it := range v.items() {
		if it.kind == nested {
			all = append(all, sh.texts(it.asValue())...)
		} else if content := sh.textOf(it); content != "" && sh.session.Spend(0, itemBytes) {
			all = append(all, content)
		}
	}
	return all
}

// strings applies a function to the text of each combination of some values.
func (sh *Shell) strings(compute func(texts []string) value, values ...value) value {
	return sh.combine(func(forms []form) value {
		texts := make([]string, len(forms))
		for i, f := range forms {
			texts[i] = sh.join(f, " ")
		}
		return compute(texts)
	}, values...)
}

// unwrapped returns a value in which a list of one item is that item.
func (v value) unwrapped() value {
	plain := slices.Clone(v)
	for i := range plain {
		plain[i].isList = false
	}
	return plain
}
