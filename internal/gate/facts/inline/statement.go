package inline

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// reader walks the tokens of one piece of code.
type reader struct {
	*run
	tokens []token
	// at is the next token, and limit the first that is not to be read.
	at, limit int
	// nested is set inside braces, where an assignment may not happen.
	nested bool
}

// function is a function that the program defines. Its body is read at each
// call, with the arguments of that call.
type function struct {
	name       string
	parameters []string
	body       reader
	// results holds what it returned for each list of arguments so far.
	results map[string]value
	running bool
}

func (r *reader) peek(ahead int) token {
	if at := r.at + ahead; at >= 0 && at < r.limit {
		return r.tokens[at]
	}
	return token{}
}

// accept passes over the next token if it is one of the words or symbols.
func (r *reader) accept(texts ...string) bool {
	if t := r.peek(0); (t.kind == symbol || t.kind == name) && slices.Contains(texts, t.text) {
		r.at++
		return true
	}
	return false
}

// inside returns a reader for the brackets that come next, and passes over them.
func (r *reader) inside() *reader {
	limit := min(r.peek(0).closer, r.limit)
	inner := &reader{run: r.run, tokens: r.tokens, at: r.at + 1, limit: limit, nested: r.nested}
	r.at = inner.limit + 1
	return inner
}

// source reads code, and returns the value of its last expression.
func (r *reader) source(code string) (last value) {
	if r.host.Spend(len(code)) {
		r.host.Nest(func() {
			tokens := r.lex(code)
			last = (&reader{run: r.run, tokens: tokens, limit: len(tokens)}).statements()
		})
	}
	return last
}

func (r *reader) statements() (last value) {
	for r.at < r.limit && r.host.Spend(1) {
		start := r.at
		if r.peek(0).kind != lineEnd && !r.accept(";") {
			last = r.statement()
		}
		r.at = max(r.at, start+1)
	}
	return last
}

func (r *reader) statement() value {
	switch {
	case r.Language == Go && r.goStatement():
		return value{}
	case r.accept("import", "from"):
		r.at--
		if r.peek(1).text != "(" {
			r.imports()
			return value{}
		}
	case r.accept("for", "foreach"):
		r.loop()
		return value{}
	case r.accept("do"):
		r.blockParameters()
		return value{}
	case r.accept("return"):
		r.result = r.either(r.expression(), r.result)
		return value{}
	case (r.peek(0).text == "def" && r.Language == Python || r.peek(0).text == "function") && r.peek(2).text == "(":
		r.at += 2
		r.define(r.peek(-1).text)
		return value{}
	case r.Language == JavaScript && r.peek(0).text == "{" && r.peek(r.peek(0).closer-r.at+1).text == "=":
		r.destructure()
		return value{}
	case r.peek(1).text == "." && slices.Contains([]string{"append", "push", "extend"}, r.peek(2).text) &&
		r.peek(3).text == "(":
		r.extend()
		return value{}
	case r.accept("export", "const", "let", "var", "my", "our", "local", "async", "with", "if", "elif", "else", "while",
		"unless", "then", "try"):
		return value{}
	}
	if r.isTypedAssignment() {
		target := r.peek(0)
		for r.at++; r.peek(-1).text != "="; {
			r.at++
		}
		r.assign(target, r.expression())
		return value{}
	}
	return r.expression()
}

// isTypedAssignment reports whether name: type = comes next.
func (r *reader) isTypedAssignment() bool {
	const longestType = 16
	if r.peek(0).kind != name || r.peek(1).text != ":" ||
		r.peek(3).text == "=" && r.peek(-1).kind == name && r.Language == Python {
		return false
	}
	for ahead := 2; ahead < longestType; ahead++ {
		if t := r.peek(ahead); t.kind != name && !slices.Contains([]string{"[", "]", "<", ">", "|", ",", "."}, t.text) {
			return t.text == "=" && ahead > 2
		}
	}
	return false
}

// imports notes the names under which modules and their members are imported.
func (r *reader) imports() {
	module, last := "", ""
	fromFirst := r.accept("from")
	var bound []string
	for ; r.peek(0).kind != end && r.peek(0).kind != lineEnd && r.peek(0).text != ";"; r.at++ {
		switch t := r.peek(0); {
		case t.kind == quoted:
			r.host.Import(t.pieces[0])
			for _, name := range bound {
				r.names[name] = value{origin: moduleName(t.pieces[0]) + "." + r.names[name].origin}
			}
		case t.text == "import" && fromFirst:
			module, last = last+".", ""
		case t.kind != name || t.text == "import" || t.text == "from":
		case t.text == "as":
			r.at++
			r.names[r.peek(0).text], bound = r.reference(module+last), append(bound, r.peek(0).text)
		case r.peek(-1).text == ".":
			last += "." + t.text
		default:
			last, bound = t.text, append(bound, t.text)
			r.names[last] = r.reference(module + last)
		}
	}
	if r.Language == Python {
		r.host.Import(strings.TrimSuffix(module, "."))
		r.host.Import(module + last)
	}
}

// loop binds the variables of a for loop to the elements that it goes over.
func (r *reader) loop() {
	r.accept("await")
	if r.peek(0).text == "(" && r.Language != Python {
		header := r.inside()
		header.loop()
		header.statements()
		return
	}
	start := r.at
	var names []string
	for t := r.peek(0); t.kind == name && t.text != "in" && t.text != "of" ||
		slices.Contains([]string{",", "(", ")", "[", "]"}, t.text); t = r.peek(0) {
		names = append(names, t.text)
		r.at++
	}
	if !r.accept("in", "of") && (!r.accept(":=") || !r.accept("range")) {
		r.at = start
		return
	}
	element := r.element(r.binary())
	for _, name := range names {
		r.names[name] = element
	}
}

// assign binds a name. An assignment that may be skipped keeps the old value too.
func (r *reader) assign(target token, v value) {
	if old, ok := r.names[target.text]; ok && (r.nested || target.indent > 0) && len(old.texts)+len(old.items) > 0 {
		v = r.either(old, v)
	}
	if !r.nested && target.indent == 0 {
		r.changes++
	}
	r.names[target.text] = v
}

// destructure reads {a, b: c} = value.
func (r *reader) destructure() {
	pattern := r.inside()
	r.at++
	from := r.expression()
	for ; pattern.at < pattern.limit; pattern.at++ {
		if key := pattern.peek(0); key.kind == name {
			if pattern.peek(1).text == ":" {
				pattern.at += 2
			}
			r.names[pattern.peek(0).text] = r.member(from, key.text)
		}
	}
}

// extend reads list.append(…) and its kin.
func (r *reader) extend() {
	target := r.peek(0).text
	r.at += 3
	for _, added := range r.inside().list().positional {
		if list := r.names[target]; list.kind == sequence {
			r.names[target] = r.operate("+", list, added)
		}
	}
}

// parameters reads the names in the parameter list that comes next.
func (r *reader) parameters() (names []string) {
	if r.peek(0).kind == name {
		r.at++
		return []string{r.peek(-1).text}
	}
	for list := r.inside(); list.at < list.limit; list.at++ {
		if t := list.peek(0); t.kind == name &&
			(len(names) == 0 || slices.Contains([]string{",", "*", "..."}, list.peek(-1).text)) {
			if before := list.peek(-1).text; before == "*" || before == "..." {
				t.text = "*" + t.text
			}
			names = append(names, t.text)
		}
	}
	return names
}

// define notes a function whose parameter list comes next.
func (r *reader) define(name string) {
	indent := r.peek(0).indent
	f := &function{name: name, parameters: r.parameters()}
	for r.Language == Go && r.peek(0).kind != end && r.peek(0).text != "{" { // The types of the results.
		r.at++
	}
	if r.Language == JavaScript && r.accept(":") { // The type of the result.
		for r.peek(0).kind != end && r.peek(0).text != "=>" && (r.peek(0).text != "{" || r.peek(1).kind != lineEnd) {
			r.at++
		}
	}
	r.accept("=>")
	if r.peek(0).text == "{" && r.Language != Python {
		f.body = *r.inside()
	} else {
		f.body = *r
		for ; r.at < r.limit; r.at++ {
			t, next := r.peek(0), r.peek(1)
			dedents := t.kind == lineEnd && next.kind != lineEnd && next.indent <= indent
			if dedents || t.text == ";" && r.Language != Python {
				break
			}
			r.at = max(r.at, min(t.closer, r.limit-1))
		}
		f.body.limit = r.at
	}
	r.functions[name], r.defined = f, append(r.defined, f)
}

func (r *run) invoke(f *function, args *arguments) (result value) {
	if f.results == nil {
		f.results = map[string]value{}
	}
	key := r.signature(args)
	if known, ok := f.results[key]; ok || f.running || !r.host.Spend(len(r.names)*16) {
		return known
	}
	outer, outerResult := maps.Clone(r.names), r.result
	for i, parameter := range f.parameters {
		name, isRest := strings.CutPrefix(parameter, "*")
		switch {
		case name == "self":
			r.names[name] = value{origin: name}
		case args == nil:
			r.names[name] = value{}
		case isRest:
			r.names[name] = value{kind: sequence, items: args.positional[min(i, len(args.positional)):]}
		default:
			r.names[name] = args.at(i, name)
		}
	}
	f.running, r.result = true, value{}
	body := f.body
	r.host.Nest(func() { body.statements() })
	result = r.result
	result.texts = slices.DeleteFunc(slices.Clone(result.texts), func(text string) bool { return text == r.Unknown })
	f.running, r.names, r.result = false, outer, outerResult
	f.results[key] = result
	return result
}

// signature is the same for two calls of a function that would do the same.
func (r *run) signature(args *arguments) string {
	if args == nil {
		return ""
	}
	parts := []string{strconv.Itoa(r.changes)}
	for _, arg := range args.positional {
		parts = append(parts, r.flatten(arg)+arg.origin)
	}
	return strings.Join(append(parts, r.flatten(value{fields: args.named})), "\x00")
}

// isArrow reports whether a function with => comes next.
func (r *reader) isArrow() bool {
	t := r.peek(0)
	return r.Language == JavaScript &&
		(t.kind == name && r.peek(1).text == "=>" || t.text == "(" && r.peek(t.closer-r.at+1).text == "=>")
}

// callback binds the parameters of a function that a collection is about to call.
func (r *reader) callback(parameters []string) {
	for _, parameter := range parameters {
		r.names[parameter] = r.element(r.subject)
	}
}
