package inline

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

func (r *reader) expression() (v value) {
	r.host.Nest(func() {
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
	const operators = " + . .. / % - * < > <= >= == != === !== =~ && || ?? | & >> "
	v := r.unary()
	for {
		t := r.peek(0)
		operator := t.kind == symbol && strings.Contains(operators, " "+t.text+" ") ||
			t.kind == name && slices.Contains([]string{"and", "or", "in", "is", "not"}, t.text)
		if r.Language == Awk && len(v.texts) > 0 && (t.kind == quoted || t.kind == name && !operator) {
			v = r.combine(v, r.unary(), concatenate)
			continue
		}
		if !operator {
			return v
		}
		if r.Language == Awk && t.text == "<" && (r.peek(-1).text == "getline" || r.peek(-2).text == "getline") {
			r.at++
			r.touch(r.unary(), place.Read, false)
			continue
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
	case "..":
		if r.Language == "lua" { // Elsewhere it makes a range.
			return r.combine(left, right, concatenate)
		}
	case "+", ".":
		if left.kind == sequence {
			return value{kind: sequence, items: append(slices.Clip(left.items), r.spread(right)...)}
		}
		return r.combine(left, right, concatenate)
	case "/":
		// Only a path can be divided by a name.
		if name := r.one(right); r.Language == Python && shell.Known(name) && strings.Trim(name, "0123456789_") != "" {
			left.kind = pathLike
		}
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
	if v.kind == sequence && r.host.Spend(len(v.items)*16) {
		return v.items
	}
	return []value{v}
}

// format fills the placeholders in a template with values.
func (r *run) format(template value, values []value, placeholder string) value {
	for _, v := range values {
		template = r.combine(template, v, func(a, b string) string {
			if strings.Contains(a, placeholder) {
				return strings.Replace(a, placeholder, b, 1)
			}
			return a + r.one(r.unknownFrom(text(b)))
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
	case r.Language == Go && t.text == "[" && r.peek(2).text == "string" && r.peek(3).text == "{":
		r.at += 3
		return value{kind: sequence, items: r.inside().list().positional}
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
	if r.Language == Python || r.Language != Go &&
		slices.Contains([]string{":", "=>", ",", ""}, inner.peek(1).text) && inner.peek(1).kind != quoted ||
		inner.peek(0).text == "..." {
		members := inner.list()
		for _, member := range members.positional {
			members.named[member.origin] = member
		}
		return value{items: members.positional, fields: members.named}
	}
	inner.blockParameters()
	inner.nested = true
	return inner.statements()
}

// blockParameters reads the |a, b| that starts a Ruby block.
func (r *reader) blockParameters() {
	if r.accept("|") {
		for ; r.peek(0).kind != end && !r.accept("|"); r.at++ {
			r.callback([]string{r.peek(0).text})
		}
	}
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
	for r.at < r.limit && r.host.Spend(1) {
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
	named := separator == ":" || separator == "=" && r.Language == Python ||
		separator == "=>" && r.Language != JavaScript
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
		if key.text == "*" || key.text == "..." {
			args.positional = append(args.positional, r.spread(v)...)
		} else {
			args.positional = append(args.positional, v)
		}
	}
}
