package powershell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

func (sh *Shell) statements(nodes []*syntax.Node) {
	for _, node := range nodes {
		// A command line is followed to its end, whatever jumps it has.
		if sh.left = sh.left && sh.script; sh.left {
			return
		}
		sh.session.Nest(func() { sh.statement(node) })
	}
}

// statement follows a statement, and outputs its value.
func (sh *Shell) statement(node *syntax.Node) {
	parts := node.Children
	switch node.Kind {
	case syntax.Block:
		sh.statements(parts)
	case syntax.Parameters:
	case syntax.Function:
		name, _ := keyOf(node.Text)
		sh.functions[name] = parts[0]
	case syntax.Class:
		for _, member := range parts {
			sh.mayRun(sh.evaluate(member))
		}
	case syntax.If:
		sh.ifStatement(parts)
	case syntax.Loop:
		sh.statement(parts[0])
		sh.loop(func() { sh.statement(parts[1]) })
	case syntax.ForEach:
		sh.whileLoading(node, func() {
			sh.forEach(node.Text, sh.evaluate(parts[0]), func() { sh.statement(parts[1]) })
		})
	case syntax.Switch:
		sh.whileLoading(node, func() { sh.switchStatement(node) })
	case syntax.Try:
		sh.try(parts[0], parts[1], parts[2:])
	case syntax.Jump:
		sh.statements(parts)
		sh.jump(node.Text)
	case syntax.Chain:
		sh.chain(parts)
	case syntax.Pipeline:
		sh.whileLoading(node, func() { sh.pipeline(parts) })
	case syntax.Redirected:
		sh.redirected(parts[1:], func() { sh.statement(parts[0]) })
	case syntax.Assign:
		sh.assignment(node)
	default:
		if v := sh.evaluate(node); node.Kind != syntax.Unary || node.Text != "++" {
			sh.emit(v)
		}
	}
}

// chain follows a && b || c. As in Bash, a command is expected to succeed, but the
// later parts may be reached from the folder before it.
func (sh *Shell) chain(parts []*syntax.Node) {
	sh.statements(parts[:1])
	for _, part := range parts[1:] {
		if part.Kind == syntax.Assign {
			sh.maybe(func() { sh.statement(part) })
		} else {
			sh.statements([]*syntax.Node{part})
		}
	}
}

func (sh *Shell) ifStatement(parts []*syntax.Node) {
	if len(parts) < 2 {
		sh.statements(parts)
		return
	}
	arm := func(holds answer, rest func()) func() {
		return func() {
			sh.assume(parts[0], holds)
			sh.session.Nest(rest)
		}
	}
	then, otherwise := arm(yes, func() { sh.statement(parts[1]) }), arm(no, func() { sh.ifStatement(parts[2:]) })
	switch cmp.Or(sh.findsFile(parts[0]), sh.decide(sh.evaluate(parts[0]))) {
	case yes:
		then()
	case no:
		otherwise()
	default:
		sh.branches(then, otherwise)
	}
}

// loop follows a body that runs any number of times: once, and once more if the
// first pass gave a variable a known value that the second would see.
func (sh *Shell) loop(body func()) {
	sh.loops++
	sh.landing("break", func() {
		for range 2 {
			before := sh.snapshot()
			sh.pass(body)
			changed := false
			for key, old := range before.variables {
				merged := sh.either(old, sh.variables[key])
				changed = changed || key != outputKey && sh.countKnown(merged) > sh.countKnown(old)
				sh.variables[key] = merged
			}
			if !changed {
				return
			}
		}
	})
	sh.loops--
}

// pass follows one pass of a loop.
func (sh *Shell) pass(body func()) {
	sh.arms++
	sh.landing("continue", body)
	sh.arms--
}

func (sh *Shell) countKnown(v value) (count int) {
	for _, f := range v {
		if !slices.ContainsFunc(f.items, func(it item) bool { return !shell.Known(it.text) }) {
			count++
		}
	}
	return count
}

// forEach follows a body for each item of a collection. An item that stands for
// many, or for none, is followed as a loop.
func (sh *Shell) forEach(variable string, collection value, body func()) {
	sh.landing("break", func() {
		for _, it := range collection.items() {
			if sh.set(variable, it.asValue()); len(collection) > 1 || it.kind > number || !shell.Known(it.text) {
				sh.loop(body)
			} else if sh.session.Spend(1, 0) {
				sh.pass(body)
			}
		}
		if len(collection.items()) == 0 { // It may have been filled in a way that was not followed.
			sh.set(variable, sh.unknown())
			sh.loop(body)
		}
	})
}

func (sh *Shell) switchStatement(node *syntax.Node) {
	subject := sh.evaluate(node.Children[0])
	wanted, certain := subject.known()
	certain = certain && sh.decides() && node.Text == ""
	var arms []func()
	matched, hasDefault := false, false
	for clause := range slices.Chunk(node.Children[1:], 2) {
		pattern := sh.evaluate(clause[0])
		label, known := pattern.known()
		isDefault := clause[0].Kind == syntax.Word && strings.EqualFold(label, "default")
		certain, hasDefault = certain && known, hasDefault || isDefault
		if certain && (isDefault && matched || !isDefault && !strings.EqualFold(label, wanted)) {
			continue
		}
		matched = matched || certain
		arms = append(arms, func() {
			sh.mayRun(pattern)
			sh.landing("break", func() { sh.landing("continue", func() { sh.statement(clause[1]) }) })
		})
	}
	if !matched && !hasDefault {
		arms = append(arms, func() {})
	}
	sh.withItem(subject, func() {
		sh.set("matches", sh.derive(subject))
		sh.branches(arms...)
	})
}

// withItem does work with $_ set.
func (sh *Shell) withItem(v value, work func()) {
	outer := sh.variables["_"]
	sh.variables["_"] = v.orEmpty()
	work()
	sh.restore(map[string]value{"_": outer})
}

// try expects the body to succeed, so what follows sees the variables that it set.
func (sh *Shell) try(body, always *syntax.Node, handlers []*syntax.Node) {
	before := sh.snapshot()
	sh.statement(body)
	arms := []func(){func() {}}
	for _, handler := range handlers {
		arms = append(arms, func() {
			sh.left = false
			for key, old := range before.variables {
				if key != dirKey && key != stackKey {
					sh.variables[key] = sh.either(old, sh.variables[key])
				}
			}
			sh.withItem(sh.unknown(), func() { sh.statement(handler) })
		})
	}
	sh.branches(arms...)
	left := sh.left
	sh.left = false
	sh.statement(always)
	sh.left = sh.left || left
}

func (sh *Shell) assignment(node *syntax.Node) value {
	target, v := node.Children[0], sh.evaluate(node.Children[1])
	switch node.Text {
	case "=":
	case "??=":
		v = sh.operate("??", sh.evaluate(target), v)
	default:
		v = sh.operate(node.Text[:1], sh.evaluate(target), v)
	}
	sh.assign(target, v)
	return v
}

func (sh *Shell) assign(target *syntax.Node, v value) {
	switch target.Kind {
	case syntax.Variable:
		if name, ok := strings.CutPrefix(strings.ToLower(target.Text), "function:"); ok {
			if it, _ := v.sole(); it.kind == block {
				sh.functions[name] = it.script
			}
		}
		sh.set(target.Text, v)
	case syntax.Cast:
		sh.session.Nest(func() { sh.assign(target.Children[0], sh.cast(target.Text, v)) })
	case syntax.List:
		for i, element := range target.Children {
			sh.assign(element, sh.elementAt(v, i))
		}
	case syntax.Member, syntax.Index:
		owner, key := sh.evaluate(target.Children[0]), sh.evaluate(target.Children[1])
		if !sh.setField(owner, key, v) && target.Kind == syntax.Index {
			sh.session.Nest(func() { sh.assign(target.Children[0], sh.concat(owner, v)) })
		}
	}
}

// setField reports whether the owner has fields. Objects are shared by all
// branches, so within one a field keeps its old value too.
func (sh *Shell) setField(owner, key, v value) (set bool) {
	name, _ := key.known()
	name = strings.ToLower(name)
	if it, _ := v.sole(); it.kind == boolean && sh.arms > 0 {
		v = sh.unknown()
	}
	for _, it := range owner.items() {
		if it.fields == nil || it.kind == nested {
			continue
		}
		if set = true; sh.arms > 0 || name == "" {
			v = sh.either(it.field(name), v)
		}
		it.fields.values[name] = v
		if name == "method" && it.text == webRequest {
			sh.send(webCall{method: v, url: it.field("0")})
		}
	}
	return set
}

// whileLoading follows a statement, and notes if it sets environment variables
// from what it reads. That is PowerShell's way to source an environment file.
func (sh *Shell) whileLoading(node *syntax.Node, follow func()) {
	outer := sh.loading
	sh.loading = outer || len(node.Children) > 1 && sh.setsEnvironment(node, 0)
	follow()
	sh.loading = outer
}

func (sh *Shell) setsEnvironment(node *syntax.Node, depth int) bool {
	const deepest = 12
	if depth > deepest || !sh.session.Spend(0, 1) {
		return false
	}
	if node.Kind == syntax.String || node.Kind == syntax.Word {
		return strings.EqualFold(node.Text, "SetEnvironmentVariable") || driveOf(node.Text) == "env"
	}
	return slices.ContainsFunc(node.Children, func(child *syntax.Node) bool {
		return sh.setsEnvironment(child, depth+1)
	})
}
