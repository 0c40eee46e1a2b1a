package redact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/base/secret"
)

// maxDepth bounds command lines that are quoted within one another.
const maxDepth = 4

// destination is what becomes of a text that a command line spells out.
type destination int

const (
	shown      destination = iota // it is printed, or used in the line itself
	script                        // a shell or a database runs it
	content                       // a file or some other program gets it
	credential                    // a secret file or a login gets it
)

// withoutContent leaves out the texts that a command line writes to files or
// feeds to programs. Commands within such a text stay, since they run.
func withoutContent(command string, place Place, depth int) string {
	if !strings.ContainsAny(command, `<>|'"=`) && !strings.Contains(command, "s/") && !hasCmdlet(command) {
		return command
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || depth > maxDepth {
		return unparsed(command, place)
	}
	line := &line{source: command, place: place, depth: depth, variables: map[string]destination{}}
	line.walk(file, line.indirectOutput(file))
	for node := range syntax.Preorder(file) {
		line.assignment(node)
	}
	return withoutCmdletContent(line.edited(), place)
}

// line gathers the edits to one command line.
type line struct {
	source string
	place  Place
	depth  int
	edits  []edit
	// variables holds where the values of variables end up.
	variables map[string]destination
}

type edit struct {
	start, end int
	text       string
}

// indirectOutput returns where output may go that no redirection of its own statement
// explains: after exec > file, and in a function whose call is redirected.
func (l *line) indirectOutput(file *syntax.File) (out destination) {
	indirect := []string{"exec"}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				indirect = append(indirect, node.Name.Value)
			}
		case *syntax.Stmt:
			call, ok := node.Cmd.(*syntax.CallExpr)
			if ok && len(call.Args) > 0 && slices.Contains(indirect, call.Args[0].Lit()) {
				out = max(out, l.output(node, shown))
			}
		}
	}
	return out
}

// assignment handles the texts that a node gives to a variable, by where that ends up.
func (l *line) assignment(node syntax.Node) {
	var name string
	var values []*syntax.Word
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			name, values = node.Name.Value, []*syntax.Word{node.Value}
		}
	case *syntax.WordIter:
		// Unquoted items are names of files and the like, which say what the loop acts on.
		name = node.Name.Value
		values = slices.DeleteFunc(slices.Clone(node.Items), func(item *syntax.Word) bool { return item.Lit() != "" })
	case *syntax.CallExpr:
		if len(node.Args) > 3 && node.Args[0].Lit() == "printf" && node.Args[1].Lit() == "-v" {
			name, values = node.Args[2].Lit(), node.Args[3:]
		}
	}
	for _, value := range values {
		l.text(value, l.variables[name])
	}
}

// walk visits the statements below a node, whose output goes to out.
func (l *line) walk(root syntax.Node, out destination) {
	syntax.Walk(root, func(node syntax.Node) bool {
		if node == root {
			return true
		}
		switch node := node.(type) {
		case *syntax.Stmt:
			l.statement(node, out)
			return false
		case *syntax.ProcSubst:
			l.walk(node, content)
			return false
		}
		return true
	})
}

func (l *line) statement(statement *syntax.Stmt, out destination) {
	out = l.output(statement, out)
	if pipe, ok := statement.Cmd.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
		l.statement(pipe.X, l.input(pipe.Y, out))
		l.statement(pipe.Y, out)
		return
	}
	for _, redirect := range statement.Redirs {
		switch in := l.input(statement, out); {
		case redirect.Op == syntax.WordHdoc:
			l.text(redirect.Word, in)
		case redirect.Hdoc != nil:
			l.hereDocument(redirect, in)
		}
	}
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		l.call(call, out, l.output(statement, shown) != shown)
	}
	l.walk(statement, out)
}

// output returns where a statement's output goes after its redirections.
func (l *line) output(statement *syntax.Stmt, out destination) destination {
	for _, redirect := range statement.Redirs {
		target := l.bare(redirect.Word)
		writes := slices.Contains([]syntax.RedirOperator{
			syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut,
		}, redirect.Op) || redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") != ""
		if writes && (redirect.N == nil || redirect.N.Value == "1") && target != "/dev/null" {
			out = toFile(target)
		}
	}
	return out
}

func toFile(name string) destination {
	if secret.IsFile(name) {
		return credential
	}
	return content
}

// input returns what becomes of the text that a statement reads.
func (l *line) input(statement *syntax.Stmt, out destination) destination {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return content
	}
	words := l.words(call)
	switch {
	case l.output(statement, out) == credential, has(words, "tee") && slices.ContainsFunc(words, secret.IsFile),
		has(words, "login", "secret", "secrets", "passwd", "chpasswd"),
		has(words, "--password-stdin", "--with-token", "--passphrase-fd"),
		has(words, "sudo") && has(words, "-S"), has(words, "env") && has(words, "add"):
		return credential
	case runsScripts(words) && !has(words, "tee", "dd") && !strings.Contains(strings.Join(words, " "), ">"),
		has(words, "psql", "mysql", "mariadb", "sqlite3", "mongosh", "redis-cli", "sqlcmd", "duckdb", "xargs"):
		return script
	}
	return content
}

func runsScripts(words []string) bool {
	return has(words, "sh", "bash", "zsh", "dash", "ssh", "eval", "su", "pwsh", "powershell", "cmd")
}

func has(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, path.Base(word)) })
}

// call handles the content among a command's arguments.
func (l *line) call(call *syntax.CallExpr, out destination, redirected bool) {
	words := l.words(call)
	editsInPlace := has(words, "sed", "gsed", "perl", "yq") && slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, "--in") || len(word) > 1 && word[0] == '-' && word[1] != '-' &&
			strings.Contains(word[:min(len(word), 4)], "i")
	})
	if editsInPlace || has(words, "sed", "gsed", "awk", "jq", "yq") && redirected {
		if out = max(out, content); slices.ContainsFunc(words, secret.IsFile) {
			out = credential
		}
		editsInPlace = true
	}
	prints := slices.IndexFunc(words, func(word string) bool { return has([]string{word}, "echo", "printf") })
	isScript := runsScripts(words)
	for i, word := range call.Args {
		_, isLiteral := word.Parts[0].(*syntax.Lit)
		isQuoted := !isLiteral || len(word.Parts) > 1
		switch {
		case i == 0:
		case prints >= 0 && i > prints:
			if len(words[i]) > 3 || !strings.HasPrefix(words[i], "-") {
				l.text(word, out)
			}
		case editsInPlace && (i < len(words)-1 || words[i-1] == "-e") &&
			(isQuoted || strings.HasPrefix(words[i], "s/")):
			l.text(word, out)
		case strings.HasPrefix(words[i], "content="), strings.Contains(words[i], "*** Begin Patch"):
			l.text(word, content)
		case isScript && isQuoted:
			l.rewrite(word, func(text string) string { return withoutContent(text, l.place, l.depth+1) })
		case isQuoted:
			l.rewrite(word, func(text string) string { return withoutWrittenStrings(text, l.place) })
		}
	}
}

func (l *line) words(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = l.bare(word)
	}
	return words
}

// bare returns a word as it is spelled, without the quotes around it.
func (l *line) bare(word *syntax.Word) string {
	start, end := l.extent(word)
	return strings.Trim(l.source[start:end], `'"`)
}

func (l *line) extent(node syntax.Node) (start, end int) {
	end = min(int(node.End().Offset()), len(l.source))
	return min(int(node.Pos().Offset()), end), end
}

func (l *line) hereDocument(redirect *syntax.Redirect, to destination) {
	if to == script && l.place == Ledger {
		to = content
	}
	start, end := l.extent(redirect.Hdoc)
	// The parser counts the closing word as part of the body.
	closing := strings.TrimLeft(l.bare(redirect.Word), `\`)
	body := strings.TrimRight(strings.TrimSuffix(l.source[start:end], closing), "\t\r\n")
	if to == script {
		l.edits = append(l.edits, edit{start, start + len(body), withoutContent(body, l.place, l.depth+1)})
	} else {
		l.omit(redirect.Hdoc, start, start+len(body), to)
	}
}

// text handles a word that goes to the destination.
func (l *line) text(word *syntax.Word, to destination) {
	if to == script {
		l.rewrite(word, func(text string) string { return withoutContent(text, l.place, l.depth+1) })
		return
	}
	start, end := l.extent(word)
	l.omit(word, start, end, to)
}

// omit leaves out a part of the source, but for the expansions in the word.
func (l *line) omit(word *syntax.Word, start, end int, to destination) {
	if to < content || to == content && l.place == Terminal {
		return
	}
	gap := Omitted
	if to == credential {
		gap = secret.Mask
	}
	leaveOut := func(until int) {
		if start < until && l.source[start:until] == `"` {
			l.edits = append(l.edits, edit{start, until, ""})
		} else if start < until {
			l.edits = append(l.edits, edit{start, until, gap})
		}
	}
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ProcSubst:
			if parameter, ok := node.(*syntax.ParamExp); ok && parameter.Param != nil {
				l.variables[parameter.Param.Value] = max(to, l.variables[parameter.Param.Value])
			}
			from, until := l.extent(node)
			leaveOut(from)
			start = until
			return false
		}
		return true
	})
	leaveOut(end)
}

// rewrite applies a change to the text within a word's quotes.
func (l *line) rewrite(word *syntax.Word, change func(string) string) {
	start, end := l.extent(word)
	spelled := l.source[start:end]
	if len(spelled) < 2 || spelled[0] != spelled[len(spelled)-1] || spelled[0] != '"' && spelled[0] != '\'' {
		return
	}
	quote, escaped := `"`, `\"`
	if spelled[0] == '\'' {
		quote, escaped = `'`, `'\''`
	}
	text := strings.ReplaceAll(spelled[1:len(spelled)-1], escaped, quote)
	if changed := change(text); changed != text {
		l.edits = append(l.edits, edit{start + 1, end - 1, strings.ReplaceAll(changed, quote, escaped)})
	}
}

// edited applies the edits. One that lies within an earlier one is dropped.
func (l *line) edited() string {
	slices.SortStableFunc(l.edits, func(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	at, afterGap := 0, false
	for _, e := range l.edits {
		if e.start < at {
			continue
		}
		between, isGap := l.source[at:e.start], e.text == Omitted || e.text == secret.Mask
		if !isGap || !afterGap || strings.Trim(between, " \t") != "" {
			out.WriteString(between + e.text)
		}
		at, afterGap = e.end, isGap
	}
	return out.String() + l.source[at:]
}
