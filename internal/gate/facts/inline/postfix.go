package inline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// postfix reads the members, indexes and calls that follow a value.
func (r *reader) postfix(v value) value {
	var receiver value
	for r.host.Spend(1) {
		t := r.peek(0)
		isDot := t.text == "." && r.Language != Perl && r.Language != PHP || t.text == "?." || t.text == "->" ||
			t.text == "::"
		switch {
		case t.kind == symbol && isDot && r.peek(1).kind == name:
			receiver, v = v, r.member(v, r.peek(1).text)
			r.at += 2
			r.subject = receiver
		case r.Language == Awk && strings.HasPrefix(v.origin, "print"):
			r.awkPrint()
			return value{}
		case t.text == "(":
			receiver, v = value{}, r.call(v.origin, receiver, r.inside().list())
		case t.text == "[" || t.text == "{" && v.kind == environment:
			v = r.index(v, r.inside())
		case v.origin != "" && r.takesBareArguments():
			return r.bareCall(v.origin, receiver)
		case r.Language == Ruby && receiver.kind != plain:
			receiver, v = value{}, r.call(v.origin, receiver, arguments{})
		default:
			return v
		}
	}
	return v
}

// takesBareArguments reports whether arguments without parentheses come next.
func (r *reader) takesBareArguments() bool {
	t := r.peek(0)
	if r.Language == Python || r.Language == JavaScript || r.Language == Go || r.peek(-1).kind != name ||
		strings.HasPrefix(r.peek(-1).text, "$") {
		return false
	}
	keywords := []string{
		"if", "unless", "do", "end", "and", "or", "for", "foreach", "while", "then", "in", "x", "eq", "ne", "as",
	}
	return t.kind == quoted || t.kind == command || t.kind == name && !slices.Contains(keywords, t.text) ||
		t.text == "%" && r.Language == Perl
}

func (r *reader) bareCall(origin string, receiver value) (result value) {
	args := arguments{named: map[string]value{}}
	for more := true; more; more = r.accept(",") {
		r.item(&args)
	}
	return r.call(origin, receiver, args)
}

// awkPrint reads a print statement, whose output may go to a file or a command.
func (r *reader) awkPrint() {
	var printed []value
	for t := r.peek(0); t.kind != end && t.kind != lineEnd && t.text != ";"; t = r.peek(0) {
		start := r.at
		switch {
		case r.accept(">", ">>"):
			added := t.text == ">>"
			r.write(r.binary(), value{items: printed}, added)
			return
		case r.accept("|"):
			r.shell(r.binary(), arguments{})
		default:
			r.host.Nest(func() { printed = append(printed, r.unary()) })
		}
		r.at = max(r.at, start+1)
	}
	r.host.Print(r.flatten(printed...))
}

func (r *reader) index(v value, inside *reader) value {
	key := inside.statements()
	if len(key.texts) == 0 && r.Language == Perl && v.kind == environment && !strings.HasPrefix(key.origin, "$") {
		key = text(key.origin)
	}
	position, err := strconv.Atoi(r.one(key))
	field, isField := v.fields[r.one(key)]
	switch {
	case v.kind == environment:
		return r.variable(key)
	case v.kind == sequence && err == nil && position < len(v.items) && position >= 0:
		return v.items[position]
	case v.origin == "Dir":
		return value{kind: sequence, items: []value{key}}
	case isField:
		return field
	case v.origin != "" && len(v.texts) == 0 && shell.Known(r.one(key)):
		return r.member(v, r.one(key))
	}
	return r.unknownFrom(v)
}
