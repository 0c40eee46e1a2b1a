package powershell

import (
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
)

// maxRecursion is how often a function is followed into itself.
const maxRecursion = 2

// invoke follows a function, a script block or a script.
func (sh *Shell) invoke(script *syntax.Node, call invocation) {
	entered := 0
	for _, caller := range sh.calls {
		if caller == script {
			entered++
		}
	}
	if entered >= maxRecursion {
		sh.emit(sh.unknown())
		return
	}
	outer := sh.locals
	if sh.calls = append(sh.calls, script); !call.inPlace {
		sh.locals = map[string]value{}
	}
	if !call.inPlace || len(call.args) > 0 || declaration(script) != nil {
		sh.bindParameters(declaration(script), call)
	}
	sh.landing("return", func() { sh.session.Nest(func() { sh.statements(script.Children) }) })
	if sh.calls = sh.calls[:len(sh.calls)-1]; !call.inPlace {
		sh.restore(sh.locals)
		sh.locals = outer
	}
}

// declaration returns the list of a script's parameters, or nil.
func declaration(script *syntax.Node) *syntax.Node {
	for _, statement := range script.Children {
		if statement.Kind == syntax.Parameters {
			return statement
		}
		if statement.Kind != syntax.Block && firstWordOf(statement) != "using module" {
			break
		}
	}
	return nil
}

func firstWordOf(statement *syntax.Node) string {
	if statement.Kind != syntax.Pipeline {
		return ""
	}
	return firstWord(statement.Children[0])
}

func (sh *Shell) bindParameters(declared *syntax.Node, call invocation) {
	if declared == nil {
		declared = &syntax.Node{}
	}
	parameters := make([]parameter, len(declared.Children))
	for i, node := range declared.Children {
		isSwitch := strings.Contains(node.Children[0].Text, "switch]") ||
			strings.Contains(node.Children[0].Text, "switchparameter]")
		parameters[i] = parameter{
			names: []string{strings.ToLower(node.Text)}, isSwitch: isSwitch, positional: !isSwitch,
		}
	}
	sh.session.Spend(len(parameters)*len(call.args)/16, 0)
	bound := bind(parameters, call.args, declared.Text != "")
	element := sh.elementAt(sh.concat(call.input, list()), anywhere)
	for i, node := range declared.Children {
		attributes := node.Children[0].Text
		v, given := bound.values[parameters[i].names[0]]
		switch {
		case strings.Contains(attributes, "valuefromremainingarguments"):
			v = sh.concat(append([]value{v, list()}, sh.words(bound.rest)...)...)
		case given:
		case call.piped && strings.Contains(attributes, "valuefrompipeline"):
			v = element
		case bound.hasStrayFlag() || call.isGuessed():
			v = text(sh.session.Derive("$" + node.Text))
			if len(node.Children) > 1 {
				v = sh.either(sh.evaluate(node.Children[1]), v)
			}
		case len(node.Children) > 1:
			v = sh.evaluate(node.Children[1])
		case parameters[i].isSwitch:
			v = truthValue(false)
		default:
			v = text("")
		}
		if strings.HasSuffix(attributes, "[]]") {
			v = sh.concat(v, list())
		}
		sh.set(node.Text, v)
	}
	sh.set("args", sh.concat(append(sh.words(bound.rest), list())...))
	sh.set("psboundparameters", single(newObject(table, "", bound.values)))
	if whatIf, ok := bound.values["whatif"]; ok && strings.Contains(declared.Text, "supportsshouldprocess") {
		sh.set(whatIfKey, whatIf)
	}
	if call.piped {
		sh.set("input", call.input)
		sh.set("_", element)
	}
}

// guessed is the call of a block by something that is not followed, so that its
// arguments are not known.
func guessed() invocation { return invocation{args: []argument{}} }

func (call invocation) isGuessed() bool { return call.args != nil && len(call.args) == 0 }

// mayRun follows the script blocks in a value that is given to something which may
// call them, as Sort-Object does with @{Expression = {…}}. It returns their output.
func (sh *Shell) mayRun(v value) (output value) {
	for _, it := range v.items() {
		if it.kind == block || it.kind == code {
			sh.loop(func() { output = sh.concat(output, sh.collect(func() { sh.dispatch(it, guessed()) })) })
		}
		if it.kind != table && it.kind != nested {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(it.fields.values)) {
			sh.session.Nest(func() { output = sh.concat(output, sh.mayRun(it.field(name))) })
		}
	}
	return output
}
