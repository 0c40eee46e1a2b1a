package inline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/shell"
)

func (r *reader) expression() (v value) {
	r.world.Nest(func() {
		if r.peek(0).kind == name && slices.Contains([]string{"=", ":=", "+="}, r.peek(1).text) {
			v = r.assignment()
			return
		}
		switch v = r.binary(); {
		case r.accept("?"):
			if v = r.expression(); r.accept(":") {
				v = r.either(v, r.expression())
			}
		case r.Language == Python && r.accept("if"):
			if r.binary(); r.accept("else") {
				v = r.either(v, r.expression())
			}
		case r.accept("as") && r.peek(0).kind == name:
			r.names[r.peek(0).text] = v
			r.at++
		}
	})
	return v
}

func (r *reader) assignment() value {
	target, operator := r.peek(0), r.peek(1).text
	r.at += 2
	if r.accept("async"); r.isArrow() {
		r.define(target.text)
		return value{}
	}
	v := r.expression()
	if old := r.names[target.text]; operator == "+=" {
		v = r.operate("+", old, v)
	}
	r.assign(target, v)
	return v
}

func (r *reader) binary() value {
	v := r.unary()
	for {
		t := r.peek(0)
		operator := t.kind == symbol && strings.Contains(" + . / % - * < > <= >= == != === !== =~ && || ?? | & >> ", " "+t.text+" ") ||
			t.kind == name && slices.Contains([]string{"and", "or", "in", "is", "not"}, t.text)
		if !operator {
			return v
		}
		for r.at++; r.peek(0).kind == lineEnd; {
			r.at++
		}
		if r.Language == Awk && t.text == "|" && r.accept("getline") {
			r.shell(v, arguments{})
			continue
		}
		v = r.operate(t.text, v, r.unary())
	}
}

func (r *reader) operate(operator string, left, right value) value {
	switch operator {
	case "+", ".":
		if left.kind == sequence {
			return value{kind: sequence, items: append(slices.Clip(left.items), r.spread(right)...)}
		}
		return r.combine(left, right, concatenate)
	case "/":
		if left.kind == pathLike {
			return r.combine(left, right, joinPaths)
		}
	case "%":
		return r.format(left, r.spread(right), "%s")
	case "or", "||", "??":
		return r.either(right, left)
	case "and", "&&":
		return right
	}
	return value{}
}

// spread returns the elements of a sequence, or else the value itself.
func (r *run) spread(v value) []value {
	if v.kind == sequence && r.world.Spend(len(v.items)*16) {
		return v.items
	}
	return []value{v}
}

// format fills the marks in a template with values.
func (r *run) format(template value, values []value, mark string) value {
	for _, v := range values {
		template = r.combine(template, v, func(a, b string) string {
			if strings.Contains(a, mark) {
				return strings.Replace(a, mark, b, 1)
			}
			return a + r.one(r.blur(text(b)))
		})
	}
	return template
}

func (r *reader) unary() value {
	negated := false
	for {
		if r.accept("!", "not", "typeof", "defined", "exists") {
			negated = true
		} else if !r.accept("await", "new", "async", "my", "-", "*", "...", "&", "@", "%", `\`) {
			break
		}
	}
	v := r.postfix(r.primary())
	if negated {
		return value{}
	}
	return v
}

func (r *reader) primary() value {
	t := r.peek(0)
	switch {
	case r.isArrow():
		r.callback(r.parameters())
		r.at++
		return r.expression()
	case t.kind == quoted || t.kind == command:
		return r.literal()
	case t.kind == other:
		r.at++
		if t.text == "" {
			return value{}
		}
		return text(t.text)
	case t.kind == name:
		return r.name()
	case t.text == "{":
		return r.braces()
	case t.text == "(" || t.text == "[":
		args := r.inside().list()
		if t.text == "(" && len(args.positional) == 1 {
			return args.positional[0]
		}
		return value{kind: sequence, items: args.positional, fields: args.named}
	}
	return value{}
}

func (r *reader) name() value {
	word := r.peek(0).text
	r.at++
	if word == "function" && r.peek(0).text == "(" {
		r.callback(r.parameters())
		return r.primary()
	}
	if v, ok := r.names[word]; ok {
		return v
	}
	if !shell.Known(word) || slices.Contains([]string{"None", "null", "nil", "false", "False"}, word) {
		return text(word)
	}
	return r.reference(word)
}

// literal reads a string, joined with those that follow it directly.
func (r *reader) literal() value {
	v, kind := text(""), r.peek(0).kind
	for ; r.peek(0).kind == kind; r.at++ {
		for i, piece := range r.peek(0).pieces {
			part := text(piece)
			if i%2 == 1 {
				part = r.embedded(piece)
			}
			v = r.combine(v, part, concatenate)
		}
	}
	if kind == command {
		r.shell(v, arguments{})
		return value{}
	}
	return v
}

// embedded reads the code inside a string, up to any format specification.
func (r *reader) embedded(code string) value {
	if r.Language == Python && !strings.ContainsAny(code, "[(") {
		code, _, _ = strings.Cut(strings.Replace(code, "!", ":", 1), ":")
	}
	return r.source(strings.TrimSuffix(code, "="))
}

// braces reads an object or a block of statements.
func (r *reader) braces() value {
	inner := r.inside()
	for inner.peek(0).kind == lineEnd {
		inner.at++
	}
	if r.Language == Python || slices.Contains([]string{":", "=>", ",", ""}, inner.peek(1).text) && inner.peek(1).kind != quoted || inner.peek(0).text == "..." {
		members := inner.list()
		for _, member := range members.positional {
			members.named[member.origin] = member
		}
		return value{items: members.positional, fields: members.named}
	}
	if inner.accept("|") {
		for ; inner.peek(0).kind != end && !inner.accept("|"); inner.at++ {
			inner.callback([]string{inner.peek(0).text})
		}
	}
	inner.nested = true
	return inner.statements()
}

// list reads arguments or members up to the reader's limit.
func (r *reader) list() arguments {
	args := arguments{named: map[string]value{}}
	for at := r.at; at < r.limit && r.Language == Python; at = max(at, r.tokens[at].closer) + 1 {
		if r.tokens[at].kind == name && r.tokens[at].text == "for" {
			// A comprehension binds its variables after it uses them.
			clauses := *r
			clauses.at, r.limit = at, at
			clauses.statements()
		}
	}
	for r.at < r.limit && r.world.Spend(1) {
		start := r.at
		if r.peek(0).kind != lineEnd && !r.accept(",") {
			r.item(&args)
		}
		r.at = max(r.at, start+1)
	}
	return args
}

func (r *reader) item(args *arguments) {
	key, separator := r.peek(0), r.peek(1).text
	named := separator == ":" || separator == "=" && r.Language == Python || separator == "=>" && r.Language != JavaScript
	if named && (key.kind == name || key.kind == quoted) {
		if r.at += 2; key.kind == quoted {
			key.text = key.pieces[0]
		}
		args.named[key.text] = r.expression()
		return
	}
	start := r.at
	if v := r.expression(); r.at > start {
		if key.kind == name && r.at == start+1 && r.Language == JavaScript {
			args.named[key.text] = v // As in {method, body}.
		}
		args.positional = append(args.positional, v)
	}
}

// postfix reads the members, indexes and calls that follow a value.
func (r *reader) postfix(v value) value {
	var receiver value
	for r.world.Spend(1) {
		t := r.peek(0)
		isDot := t.text == "." && r.Language != Perl && r.Language != PHP || t.text == "?." || t.text == "->" || t.text == "::"
		switch {
		case t.kind == symbol && isDot && r.peek(1).kind == name:
			receiver, v = v, r.member(v, r.peek(1).text)
			r.at += 2
			r.subject = receiver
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
	if r.Language == Python || r.Language == JavaScript || r.peek(-1).kind != name || strings.HasPrefix(r.peek(-1).text, "$") {
		return false
	}
	keywords := []string{"if", "unless", "do", "end", "and", "or", "for", "foreach", "while", "then", "in", "x", "eq", "ne", "as"}
	return t.kind == quoted || t.kind == command || t.kind == name && !slices.Contains(keywords, t.text) || t.text == "%" && r.Language == Perl
}

func (r *reader) bareCall(origin string, receiver value) (result value) {
	args := arguments{named: map[string]value{}}
	if r.Language == Awk && strings.HasPrefix(origin, "print") {
		r.awkPrint()
		return value{}
	}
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
			r.write(r.binary(), value{items: printed})
			return
		case r.accept("|"):
			r.shell(r.binary(), arguments{})
		default:
			r.world.Nest(func() { printed = append(printed, r.unary()) })
		}
		r.at = max(r.at, start+1)
	}
	r.world.Print(r.flatten(printed...))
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
	case isField:
		return field
	case v.origin != "" && len(v.texts) == 0 && shell.Known(r.one(key)):
		return r.member(v, r.one(key))
	}
	return r.blur(v)
}
