package powershell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// evaluate returns the value of an expression, or the output of a statement.
func (sh *Shell) evaluate(node *syntax.Node) (v value) {
	switch node.Kind {
	case syntax.Word, syntax.String, syntax.Verbatim:
		return text(node.Text)
	case syntax.Number:
		return single(item{kind: number, text: node.Text})
	case syntax.Variable, syntax.Splat:
		return sh.variable(node.Text)
	case syntax.Script:
		return single(item{kind: block, text: node.Text, script: node})
	case syntax.Type:
		return single(item{kind: class, text: className(node.Text)})
	}
	sh.session.Nest(func() { v = sh.compound(node) })
	return v
}

// variable also reads ${C:\file}, which is the content of that file.
func (sh *Shell) variable(name string) value {
	if len(name) > 2 && name[1] == ':' {
		return sh.capture(nil, "cat", "--", sh.path(name))
	}
	return sh.get(name)
}

func (sh *Shell) evaluateAll(nodes []*syntax.Node) []value {
	values := make([]value, len(nodes))
	for i, node := range nodes {
		values[i] = sh.evaluate(node)
	}
	return values
}

func (sh *Shell) compound(node *syntax.Node) value {
	parts := node.Children
	switch node.Kind {
	case syntax.Template:
		return sh.strings(func(texts []string) value { return text(strings.Join(texts, "")) }, sh.evaluateAll(parts)...)
	case syntax.List:
		return sh.listOf(sh.evaluateAll(parts)...)
	case syntax.Array:
		return sh.concat(sh.collect(func() { sh.statements(parts) }), list())
	case syntax.Group:
		if len(parts) == 1 {
			return sh.evaluate(parts[0])
		}
		return sh.collect(func() { sh.statements(parts) })
	case syntax.Table:
		return sh.table(parts)
	case syntax.Assign:
		return sh.assignment(node)
	case syntax.Cast:
		v := sh.cast(node.Text, sh.evaluate(parts[0]))
		if node.Text == "ref" {
			sh.assign(parts[0], sh.derive(v))
		}
		return v
	case syntax.Member:
		name, _ := sh.evaluate(parts[1]).known()
		return sh.property(sh.evaluate(parts[0]), strings.ToLower(name))
	case syntax.Call:
		return sh.methodCall(node)
	case syntax.Index:
		return sh.index(sh.evaluate(parts[0]), sh.evaluate(parts[1]))
	case syntax.Unary:
		return sh.unary(node.Text, parts[0])
	case syntax.Binary:
		v := sh.evaluate(parts[0])
		for pair := range slices.Chunk(parts[1:], 2) {
			v = sh.operate(pair[0].Text, v, sh.evaluate(pair[1]))
		}
		return v
	case syntax.Ternary:
		return sh.collect(func() { sh.ifStatement(parts) })
	}
	return sh.collect(func() { sh.statement(node) })
}

// listOf returns a list whose elements may be lists themselves.
func (sh *Shell) listOf(elements ...value) value {
	for i, element := range elements {
		if len(element) == 1 && element[0].isList {
			elements[i] = single(newObject(nested, "", map[string]value{"": element}))
		}
	}
	return sh.concat(append(elements, list())...)
}

func (sh *Shell) table(pairs []*syntax.Node) value {
	members := map[string]value{}
	for pair := range slices.Chunk(pairs, 2) {
		name := strings.ToLower(sh.flatten(sh.evaluate(pair[0])))
		members[name] = sh.evaluate(pair[1]).orEmpty()
	}
	return single(newObject(table, "", members))
}

// className returns a type's name without System and any type arguments.
func className(name string) string {
	name, _, _ = strings.Cut(strings.ToLower(name), "[")
	return strings.TrimPrefix(name, "system.")
}

func (sh *Shell) cast(to string, v value) value {
	switch className(to) {
	case "void":
		return nil
	case "bool", "boolean", "switch":
		return sh.answerValue(v.truth())
	case "int", "int32", "int64", "long", "double", "decimal", "datetime", "version", "ref":
		return sh.unknown()
	case "char", "byte":
		return sh.derive(v)
	case "io.fileinfo", "io.directoryinfo":
		return sh.files(v)
	case "scriptblock":
		return sh.asCode(v)
	case "type":
		return sh.each(v, func(it item) value { return single(item{kind: class, text: className(it.text)}) })
	case "wmiclass":
		return single(item{kind: object, text: "wmi"})
	case "array", "collections.arraylist", "collections.generic.list":
		return sh.concat(v, list())
	}
	if strings.HasSuffix(to, "[]") {
		return sh.concat(v, list())
	}
	return v
}

func (sh *Shell) asCode(v value) value {
	return sh.each(v, func(it item) value {
		if it.kind != block {
			it.kind = code
		}
		return single(it)
	})
}

func (sh *Shell) index(owner, key value) value {
	name, known := key.known()
	if it, ok := owner.sole(); ok && (it.kind == table || it.kind == environment) {
		if !known {
			return sh.anyField(it)
		}
		return sh.property(owner, strings.ToLower(name))
	}
	position, err := strconv.Atoi(name)
	if err != nil {
		position = anywhere
	}
	return sh.elementAt(owner, position)
}

// anywhere is a position that is not known.
const anywhere = 1 << 30

func (sh *Shell) elementAt(v value, position int) value {
	return sh.combine(func(forms []form) (elements value) {
		items, at := forms[0].items, position
		if at < 0 {
			at += len(items)
		}
		switch {
		case len(items) == 0:
			return sh.unknown()
		case len(items) == 1 && !forms[0].isList && items[0].kind == textual:
			return sh.derive(single(items[0]))
		case at >= 0 && at < len(items) && shell.Known(sh.join(form{items: items[:at]}, "")):
			return items[at].asValue()
		}
		for _, it := range items {
			elements = sh.either(elements, it.asValue())
		}
		return elements
	}, v)
}
