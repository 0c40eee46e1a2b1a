package bash

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// unordered is an element that marks an array whose order is not known.
const unordered = "\x00"

// parameter expands $name and ${…} to a list of elements.
func (x *expander) parameter(node *syntax.ParamExp) []string {
	if node.Param == nil {
		return []string{x.session.Derive("${…}")}
	}
	name := node.Param.Value
	if node.Length || node.Names != 0 || node.Excl && node.Index != nil {
		return []string{x.session.Derive("${#" + name + "}")}
	}
	elements := x.elements(name, node.Index)
	if node.Excl {
		if name = strings.Join(elements, ""); !shell.Known(name) {
			return []string{
				x.session.NewUnknown(
					shell.Unknown{Spelling: "${!" + node.Param.Value + "}", Variables: []string{shell.Everything}},
				),
			}
		}
		elements = x.elements(name, nil)
	}
	whole := name == argsKey || indexText(node.Index) == "@"
	if node.Exp != nil && node.Exp.Op <= syntax.AssignUnsetOrNull {
		return x.fallback(node, name, elements)
	}
	if whole && node.Slice != nil {
		return x.sublist(node, elements)
	}
	if !whole {
		elements = []string{strings.Join(elements, " ")}
	}
	if node.Exp == nil && node.Repl == nil && node.Slice == nil {
		return elements
	}
	edited := make([]string, len(elements))
	for i, element := range elements {
		edited[i] = x.edit(node, element)
	}
	return edited
}

func indexText(index syntax.ArithmExpr) string {
	if word, ok := index.(*syntax.Word); ok {
		return word.Lit()
	}
	return ""
}

// elements returns what a name and index select. It is empty for a variable
// that is known to be unset.
func (x *expander) elements(name string, index syntax.ArithmExpr) []string {
	position, err := strconv.Atoi(name)
	switch {
	case name == "@" || name == "*":
		return x.value(argsKey)
	case name == "#" && x.knowsArgs(x.value(argsKey)):
		return []string{strconv.Itoa(len(x.value(argsKey)))}
	case err == nil && position > 0:
		args := x.value(argsKey)
		if !x.knowsArgs(args) {
			return []string{x.session.Variable(name)}
		}
		return args[min(position-1, len(args)):min(position, len(args))]
	case name != "0" && !syntax.ValidName(name):
		return []string{x.session.Variable(strings.Trim(name, dirKey+stackKey))}
	}
	value := x.value(name)
	ordered := !slices.Contains(value, unordered)
	if !ordered {
		value = slices.DeleteFunc(slices.Clone(value), func(element string) bool { return element == unordered })
	}
	text := indexText(index)
	position, err = strconv.Atoi(text)
	switch {
	case text == "@" || text == "*" || len(value) == 0:
		return value
	case ordered && index == nil:
		return value[:1]
	case ordered && err == nil && position >= 0 && position < len(value):
		return value[position : position+1]
	case index != nil:
		x.substitutions(index)
	}
	position = x.choose([2]any{name, index}, len(value))
	return value[position : position+1]
}

// fallback expands ${name:-word} and its kin, taking both outcomes where the
// variable is not known.
func (x *expander) fallback(node *syntax.ParamExp, name string, elements []string) []string {
	op, text := node.Exp.Op, strings.Join(elements, " ")
	other := x.text(node.Exp.Word)
	nullCounts := strings.HasPrefix(op.String(), ":")
	missing := len(elements) == 0 || nullCounts && text == ""
	_, unknown := x.session.Sole(text)
	switch op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if missing {
			return []string{x.session.Variable(name)} // The shell stops here, so the value is never empty.
		}
		return elements
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if missing {
			return []string{""}
		}
		return []string{other}
	}
	if other == "" && text == x.session.Variable(name) {
		return []string{x.session.Optional(name)}
	}
	if unknown && other != "" {
		outside := text == x.session.Variable(name)
		if missing = x.script && outside || x.choose(node, 2) == 1; outside {
			elements = []string{
				x.session.NewUnknown(shell.Unknown{Spelling: "$" + name, Variables: []string{name}, Defaulted: true}),
			}
		}
	}
	if !missing {
		return elements
	}
	if op >= syntax.AssignUnset && syntax.ValidName(name) {
		if x.set(name, other); unknown && !x.script {
			x.setAny(name, [][]string{elements, {other}})
		}
	}
	return []string{other}
}

// sublist expands ${@:from:count}.
func (x *expander) sublist(node *syntax.ParamExp, elements []string) []string {
	from, err := strconv.Atoi(indexText(node.Slice.Offset))
	if node.Param.Value == argsKey {
		from--
	}
	if err != nil || from < 0 || !x.knowsArgs(elements) {
		if node.Slice.Offset != nil {
			x.substitutions(node.Slice.Offset)
		}
		return elements
	}
	return elements[min(from, len(elements)):]
}

// edit applies an operator that rewrites a value, such as ${name%.md}.
func (x *expander) edit(node *syntax.ParamExp, value string) string {
	plain := syntax.ParamExp{Param: &syntax.Lit{Value: "v"}}
	operands := ""
	operand := func(word *syntax.Word) *syntax.Word {
		text := x.text(word)
		operands += text
		return literal(text)
	}
	computable := len(value) < 1<<12
	switch {
	case node.Exp != nil:
		plain.Exp = &syntax.Expansion{Op: node.Exp.Op, Word: operand(node.Exp.Word)}
	case node.Repl != nil:
		plain.Repl = &syntax.Replace{All: node.Repl.All, Orig: operand(node.Repl.Orig), With: operand(node.Repl.With)}
	default:
		plain.Slice = node.Slice
		for _, bound := range []syntax.ArithmExpr{node.Slice.Offset, node.Slice.Length} {
			if _, err := strconv.Atoi(indexText(bound)); bound != nil && err != nil {
				x.substitutions(bound)
				computable = false
			}
		}
		computable = computable && shell.Known(value)
	}
	if _, sole := x.session.Sole(value); computable && !sole && shell.Known(operands) && len(operands) < 1<<8 &&
		x.session.Spend(20, 0) {
		config := &expand.Config{Env: expand.ListEnviron("v=" + value)}
		if text, err := expand.Literal(config, &syntax.Word{Parts: []syntax.WordPart{&plain}}); err == nil {
			return text
		}
	}
	return x.session.Derive("${"+node.Param.Value+"…}", value, operands)
}
