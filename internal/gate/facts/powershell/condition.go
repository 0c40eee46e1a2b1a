package powershell

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// answer is the result of a condition.
type answer int

const (
	no answer = iota - 1
	unsure
	yes
)

func (f form) truth() answer {
	if len(f.items) != 1 || f.isList {
		return unsure
	}
	switch it := f.items[0]; {
	case it.kind == boolean && it.text == "False", it.kind == number && it.text == "0",
		it.kind <= null && it.text == "":
		return no
	case it.kind <= number && shell.Known(it.text):
		return yes
	}
	return unsure
}

func (v value) truth() answer {
	if len(v) == 0 || slices.ContainsFunc(v, func(f form) bool { return f.truth() != v[0].truth() }) {
		return unsure
	}
	return v[0].truth()
}

func (sh *Shell) answerValue(a answer) value {
	if a == unsure {
		return sh.unknown()
	}
	return truthValue(a == yes)
}

// decides reports whether branches are decided here. They are only in script
// files, where the arguments choose what is done.
func (sh *Shell) decides() bool { return sh.script && sh.loops == 0 }

func (sh *Shell) decide(condition value) answer {
	if !sh.decides() {
		return unsure
	}
	return condition.truth()
}

// findsFile decides Test-Path for a file that is there and is named outright.
func (sh *Shell) findsFile(condition *syntax.Node) answer {
	switch parts := condition.Children; {
	case len(parts) == 1 && (condition.Kind == syntax.Group || condition.Kind == syntax.Pipeline):
		return sh.findsFile(parts[0])
	case condition.Kind == syntax.Unary && (condition.Text == "-not" || condition.Text == "!"):
		return -sh.findsFile(parts[0])
	case !strings.EqualFold(firstWord(condition), "Test-Path") || sh.loops > 0 || len(sh.dirs()) != 1:
	case len(parts) == 2,
		len(parts) == 3 && slices.Contains([]string{"-path", "-literalpath"}, strings.ToLower(parts[1].Text)):
		name := parts[len(parts)-1]
		if slices.Contains([]syntax.Kind{syntax.Word, syntax.String, syntax.Verbatim}, name.Kind) &&
			sh.host.Look(sh.dirs()[0], sh.path(name.Text)) == shell.RegularFile {
			return yes
		}
	}
	return unsure
}

// assume drops the values of a variable that a condition rules out, so that after
// if (-not $dir) { throw } the variable is not taken to be empty.
func (sh *Shell) assume(condition *syntax.Node, holds answer) {
	parts := condition.Children
	switch kind := condition.Kind; {
	case kind == syntax.Group && len(parts) == 1:
		sh.assume(parts[0], holds)
	case kind == syntax.Unary && condition.Text == "-not":
		sh.assume(parts[0], -holds)
	case kind == syntax.Call && len(parts) == 3 && strings.HasPrefix(strings.ToLower(parts[1].Text), "isnullor"):
		sh.assume(parts[2], -holds)
	case kind == syntax.Binary:
		sh.assumeOperands(parts, holds)
	case kind == syntax.Pipeline && holds == yes && strings.EqualFold(parts[0].Text+firstWord(parts[0]), "Test-Path"):
		sh.assume(parts[0].Children[len(parts[0].Children)-1], yes)
	case kind == syntax.Variable:
		key, _ := keyOf(condition.Text)
		sh.expectDefault(key)
		left := slices.DeleteFunc(slices.Clone(sh.variables[key]), func(f form) bool { return f.truth() == -holds })
		if len(left) > 0 {
			sh.variables[key] = left
		}
	}
}

// expectDefault notes that a script tests an environment variable. As with
// ${NAME:-default} in Bash, it is then judged by what it does without it.
func (sh *Shell) expectDefault(key string) {
	it, _ := sh.get(key).sole()
	part, _ := sh.session.Sole(it.text)
	if sh.script && len(part.Variables) == 1 && it.text == sh.session.Variable(strings.ToUpper(part.Variables[0])) {
		part.Defaulted = true
		sh.variables[key] = text(sh.session.NewUnknown(part))
	}
}

func firstWord(command *syntax.Node) string {
	if command.Kind != syntax.Command {
		return ""
	}
	return command.Children[0].Text
}

func (sh *Shell) assumeOperands(parts []*syntax.Node, holds answer) {
	isEmpty := func(node *syntax.Node) bool {
		return node.Kind == syntax.Variable && strings.EqualFold(node.Text, "null") ||
			node.Kind == syntax.String && node.Text == ""
	}
	last := len(parts) - 1
	switch operator := parts[last-1].Text; {
	case operator == "-and" && holds == yes, operator == "-or" && holds == no:
		for i := last; i > 0 && parts[i-1].Text == operator; i -= 2 {
			if sh.assume(parts[i], holds); i == 2 {
				sh.assume(parts[0], holds)
			}
		}
	case last == 2 && (operator == "-ne" && holds == yes || operator == "-eq" && holds == no):
		if isEmpty(parts[0]) {
			sh.assume(parts[2], yes)
		} else if isEmpty(parts[2]) {
			sh.assume(parts[0], yes)
		}
	}
}

// compare decides the comparisons by which scripts read their arguments.
func compare(operator string, left, right value) answer {
	a, aKnown := left.sole()
	_, known := left.known()
	if !aKnown || !known || len(right) != 1 {
		return unsure
	}
	result := no
	for _, b := range right[0].items {
		if b.kind != a.kind || !shell.Known(b.text) {
			return unsure
		}
		if strings.EqualFold(a.text, b.text) {
			result = yes
		}
	}
	switch operator {
	case "-eq", "-in":
		return result
	case "-ne", "-notin":
		return -result
	}
	return unsure
}
