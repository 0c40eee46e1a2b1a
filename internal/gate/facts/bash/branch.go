package bash

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// answer is the result of a condition.
type answer int

const (
	unsure answer = iota
	yes
	no
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

func (sh *Shell) ifClause(node *syntax.IfClause) {
	sh.statements(node.Cond)
	then := func() { sh.statements(node.Then) }
	otherwise := func() {
		if node.Else != nil {
			sh.session.Nest(func() { sh.ifClause(node.Else) })
		}
	}
	holds := yes // An else has no condition.
	if len(node.Cond) > 0 {
		holds = sh.truth(node.Cond[len(node.Cond)-1])
	}
	switch holds {
	case yes:
		then()
	case no:
		otherwise()
	default:
		sh.branches(then, otherwise)
		sh.takeDefault(node.Cond[0])
	}
}

// takeDefault treats a script's [ -z "$NAME" ] && NAME=… like ${NAME:-…}.
func (sh *Shell) takeDefault(test *syntax.Stmt) {
	words := testWords(test.Cmd)
	if !sh.script || test.Negated || len(words) != 2 || words[0].Lit() != "-z" {
		return
	}
	syntax.Walk(words[1], func(node syntax.Node) bool {
		if parameter, ok := node.(*syntax.ParamExp); ok && parameter.Param != nil {
			name := parameter.Param.Value
			outside := []string{sh.session.Variable(name)}
			if values := sh.values(name); len(values) > 1 {
				isOutside := func(value []string) bool { return slices.Equal(value, outside) }
				sh.setAny(name, slices.DeleteFunc(slices.Clone(values), isOutside))
			}
		}
		return true
	})
}

func (sh *Shell) caseClause(node *syntax.CaseClause) {
	sh.substitutions(node.Word)
	subject, certain := sh.certain(node.Word)
	var arms []func()
	exhaustive := false
	for _, item := range node.Items {
		matches := no
		for _, pattern := range item.Patterns {
			sh.substitutions(pattern)
			text, known := sh.certain(pattern)
			if pattern.Lit() == "*" || certain && known && match(text, subject) == yes {
				matches = yes
				break
			}
			if !certain || !known || match(text, subject) == unsure {
				matches = unsure
			}
		}
		if matches == no {
			continue
		}
		arms = append(arms, func() { sh.statements(item.Stmts) })
		if item.Op != syntax.Break {
			certain = false
		} else if exhaustive = matches == yes; exhaustive {
			break
		}
	}
	if !exhaustive {
		arms = append(arms, func() {})
	}
	sh.branches(arms...)
}

// match compares text with a simple pattern.
func match(pattern, text string) answer {
	matched, err := path.Match(pattern, text)
	if err != nil || strings.ContainsAny(pattern, `[(\`) || strings.Contains(text, "/") {
		return unsure
	}
	return answerOf(matched)
}

// certain returns the one value of a word that decides a branch. Branches are
// decided only in script files, where the arguments choose what is done.
func (sh *Shell) certain(word *syntax.Word) (text string, ok bool) {
	if !sh.script || sh.loops > 0 {
		return "", false
	}
	return sh.onlyValue(word)
}

// onlyValue returns the value of a word that runs nothing and has only one.
func (sh *Shell) onlyValue(word *syntax.Word) (text string, ok bool) {
	ok = true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			ok = false
		case *syntax.ParamExp:
			ok = ok && node.Param != nil
		}
		return ok
	})
	if !ok {
		return "", false
	}
	strict := *sh
	strict.script = false
	forms := 0
	strict.each(func(x *expander) { text, forms = x.text(word), forms+1 })
	return text, forms == 1 && shell.Known(text) && (word.Lit() != "" || !strings.ContainsAny(text, "*?"))
}

// findsFile decides a test for a file that is there, as in [ -f .env ] || cp ….
func (sh *Shell) findsFile(statement *syntax.Stmt) answer {
	words, holds := testWords(statement.Cmd), !statement.Negated
	if len(words) == 3 && words[0].Lit() == "!" {
		words, holds = words[1:], !holds
	}
	dirs := sh.values(dirKey)
	if len(words) != 2 || len(dirs) != 1 || sh.loops > 0 || statement.Background || len(statement.Redirs) > 0 {
		return unsure
	}
	test := words[0].Lit()
	name, known := sh.onlyValue(words[1])
	if !known || test != "-e" && test != "-f" {
		return unsure
	}
	if sh.host.Look(dirs[0][0], name) == shell.RegularFile {
		return answerOf(holds)
	}
	return unsure
}

// truth decides a test for a file, or a script's comparison of known strings.
func (sh *Shell) truth(statement *syntax.Stmt) answer {
	if found := sh.findsFile(statement); found != unsure {
		return found
	}
	if !sh.script || statement.Negated || statement.Background {
		return unsure
	}
	if pair, ok := statement.Cmd.(*syntax.BinaryCmd); ok {
		return sh.truthOfPair(pair)
	}
	var words []string
	for _, word := range testWords(statement.Cmd) {
		text, ok := sh.certain(word)
		if !ok {
			return unsure
		}
		words = append(words, text)
	}
	switch {
	case len(words) == 2 && (words[0] == "-n" || words[0] == "-z"):
		return answerOf((words[1] == "") == (words[0] == "-z"))
	case len(words) == 3 && slices.Contains([]string{"=", "==", "!="}, words[1]) &&
		!strings.ContainsAny(words[2], "*?[("):
		return answerOf((words[0] == words[2]) == (words[1] != "!="))
	case len(words) == 3:
		return compare(words[0], words[1], words[2])
	}
	return unsure
}

// truthOfPair decides two tests joined by && or ||.
func (sh *Shell) truthOfPair(pair *syntax.BinaryCmd) answer {
	if testWords(pair.X.Cmd) == nil || testWords(pair.Y.Cmd) == nil ||
		pair.Op != syntax.AndStmt && pair.Op != syntax.OrStmt {
		return unsure
	}
	left, right, decisive := sh.truth(pair.X), sh.truth(pair.Y), answerOf(pair.Op == syntax.OrStmt)
	switch {
	case left == decisive || right == decisive:
		return decisive
	case left == right:
		return left
	}
	return unsure
}

// compare decides a comparison of numbers.
func compare(left, operator, right string) answer {
	a, errA := strconv.Atoi(left)
	b, errB := strconv.Atoi(right)
	holdsFor := [...]string{" -lt -le -ne ", " -eq -le -ge ", " -gt -ge -ne "}
	if operator = " " + operator + " "; errA != nil || errB != nil ||
		!strings.Contains(strings.Join(holdsFor[:], ""), operator) {
		return unsure
	}
	return answerOf(strings.Contains(holdsFor[cmp.Compare(a, b)+1], operator))
}

// testWords returns the operands and operator of a simple [ ] or [[ ]].
func testWords(command syntax.Command) []*syntax.Word {
	switch node := command.(type) {
	case *syntax.CallExpr:
		if len(node.Args) > 2 && node.Args[0].Lit() == "[" {
			return node.Args[1 : len(node.Args)-1]
		}
		if len(node.Args) > 1 && node.Args[0].Lit() == "test" {
			return node.Args[1:]
		}
	case *syntax.ArithmCmd:
		if count, ok := node.X.(*syntax.Word); ok {
			return []*syntax.Word{count, literal("-ne"), literal("0")}
		}
	case *syntax.TestClause:
		switch test := node.X.(type) {
		case *syntax.UnaryTest:
			if inner, ok := test.X.(*syntax.UnaryTest); ok && test.Op == syntax.TsNot {
				return append([]*syntax.Word{literal("!")}, testWords(&syntax.TestClause{X: inner})...)
			}
			if operand, ok := test.X.(*syntax.Word); ok {
				return []*syntax.Word{literal(test.Op.String()), operand}
			}
		case *syntax.BinaryTest:
			left, leftOK := test.X.(*syntax.Word)
			right, rightOK := test.Y.(*syntax.Word)
			if leftOK && rightOK {
				return []*syntax.Word{left, literal(test.Op.String()), right}
			}
		}
	}
	return nil
}

func literal(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}

// isTest reports whether a statement is there to ask something, so that failure
// is an expected outcome.
func isTest(statement *syntax.Stmt) bool {
	if pipeline, ok := statement.Cmd.(*syntax.BinaryCmd); ok && pipeline.Op >= syntax.Pipe && !statement.Negated {
		return isTest(pipeline.Y) // The last command gives a pipeline its status.
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		_, declares := statement.Cmd.(*syntax.DeclClause)
		_, isolated := statement.Cmd.(*syntax.Subshell)
		return !declares && !isolated
	}
	tests := []string{"[", "test", "false", "grep", "command", "which", "type", "cmp", "diff"}
	return statement.Negated || len(call.Args) > 0 && slices.Contains(tests, call.Args[0].Lit())
}
