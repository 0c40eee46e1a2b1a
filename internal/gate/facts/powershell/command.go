package powershell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/winargs"
)

// argument is a flag, a value, or a flag with its value after a colon.
type argument struct {
	flag  string
	value value
	// joined is set for a list that was written with commas, which a program gets
	// as one word.
	joined bool
}

// wordArgument reads a word that came from outside PowerShell.
func wordArgument(word string) argument {
	if len(word) < 2 || word[0] != '-' || word[1] >= '0' && word[1] <= '9' {
		return argument{value: text(word)}
	}
	flag, content, attached := strings.Cut(word, ":")
	switch lower := strings.ToLower(strings.TrimPrefix(content, "$")); {
	case !attached:
		return argument{flag: flag}
	case lower == "true" || lower == "false":
		return argument{flag: flag, value: truthValue(lower == "true")}
	}
	return argument{flag: flag, value: text(content)}
}

// invocation is what a command is given.
type invocation struct {
	args []argument
	// input is what comes down the pipeline, if piped is set.
	input value
	piped bool
	// inPlace is set if the code shares its caller's variables.
	inPlace bool
}

func (sh *Shell) pipeline(stages []*syntax.Node) {
	var call invocation
	for i, stage := range stages {
		follow := func() { sh.statement(stage) }
		if stage.Kind == syntax.Command {
			follow = func() { sh.command(stage, call) }
		}
		if i == len(stages)-1 {
			follow()
			return
		}
		outer := sh.piping
		sh.piping = true
		call = invocation{input: sh.collect(follow), piped: true}
		sh.piping = outer
	}
}

func (sh *Shell) command(node *syntax.Node, call invocation) {
	piping := sh.piping
	sh.piping = false
	name := sh.evaluate(node.Children[0])
	var redirects []*syntax.Node
	for _, element := range node.Children[1:] {
		if element.Kind == syntax.Redirect {
			redirects = append(redirects, element)
		} else {
			call.args = append(call.args, sh.arguments(element)...)
		}
	}
	sh.piping, call.inPlace = piping, node.Text == "."
	sh.redirected(redirects, func() { sh.callAny(name, call) })
}

// callAny follows a call of each thing that a value could be.
func (sh *Shell) callAny(callee value, call invocation) {
	var arms []func()
	for _, it := range callee.items() {
		arms = append(arms, func() { sh.session.Nest(func() { sh.dispatch(it, call) }) })
	}
	if len(arms) == 1 {
		arms[0]()
	} else {
		sh.branches(arms...)
	}
}

func (sh *Shell) arguments(element *syntax.Node) (args []argument) {
	switch element.Kind {
	case syntax.Flag:
		if len(element.Children) > 0 {
			return []argument{{flag: element.Text, value: sh.evaluate(element.Children[0]).orEmpty()}}
		}
		return []argument{{flag: element.Text}}
	case syntax.Verbatim:
		for _, word := range winargs.Split(element.Text) {
			args = append(args, argument{value: text(sh.expandPercent(word))})
		}
		return args
	case syntax.Splat:
		return sh.splat(sh.evaluate(element))
	}
	return []argument{{value: sh.evaluate(element).orEmpty(), joined: element.Kind == syntax.List}}
}

// expandPercent replaces each %NAME% by that environment variable.
func (sh *Shell) expandPercent(word string) string {
	return winargs.Expand(word, '%', func(name string) string { return sh.flatten(sh.get(envPrefix + name)) })
}

func (sh *Shell) splat(v value) (args []argument) {
	for _, it := range v.items() {
		switch {
		case it.kind == table:
			for _, name := range slices.Sorted(maps.Keys(it.fields.values)) {
				args = append(args, argument{flag: "-" + name, value: it.field(name).orEmpty()})
			}
		case len(v) > 1:
			return []argument{{value: v}}
		case it.kind == textual && !strings.Contains(it.text, ":"):
			args = append(args, wordArgument(it.text))
		default:
			args = append(args, argument{value: single(it)})
		}
	}
	return args
}

// redirected follows a command under its redirections.
func (sh *Shell) redirected(redirects []*syntax.Node, follow func()) {
	outer := sh.out
	var after []func()
	for _, redirect := range redirects {
		if len(redirect.Children) == 0 {
			continue
		}
		out := shell.NewStream(shell.Null, "")
		for _, name := range sh.paths(sh.evaluate(redirect.Children[0])) {
			out.Kind = shell.File
			for _, dir := range sh.dirs() {
				appends := strings.HasSuffix(redirect.Text, ">>")
				after = append(after, func() { sh.host.WroteTo(dir, name, out.Text(), appends) })
			}
		}
		if strings.IndexByte("1*>", redirect.Text[0]) >= 0 {
			sh.out = out
		}
	}
	follow()
	sh.out = outer
	for _, finish := range after {
		finish()
	}
}

// maxAliases bounds a chain of aliases.
const maxAliases = 8

func (sh *Shell) dispatch(callee item, call invocation) {
	switch {
	case callee.kind == block:
		sh.invoke(callee.script, call)
		return
	case callee.kind == code:
		sh.handOver(call, "eval", callee.text)
		return
	case callee.text == "":
		return
	}
	written := strings.ReplaceAll(callee.text, "\x1b", "e") // Only PowerShell 7 reads `e as an escape.
	for i := 0; i < maxAliases && sh.aliases[strings.ToLower(written)] != ""; i++ {
		written = sh.aliases[strings.ToLower(written)]
	}
	name := strings.ToLower(written)
	if module, bare, ok := strings.Cut(name, `\`); ok && strings.HasPrefix(module, "microsoft.powershell.") {
		name = bare
	}
	// An alias of PowerShell's own comes before a function of that name.
	full := unalias(name)
	if body := sh.functions[full]; body != nil && name == strings.ToLower(written) {
		sh.invoke(body, call)
		return
	}
	if body := sh.functions[name]; body != nil {
		sh.maybe(func() { sh.invoke(body, call) })
	}
	switch extension := path.Ext(name); {
	case sh.cmdlet(name, full, call):
	case extension == ".ps1" || extension == ".psm1":
		sh.runScript(written, call)
	case isCmdletName(full):
		sh.otherCmdlet(full, call)
	default:
		sh.native(written, call)
	}
}

// runScript has the host find a script file, which then runs in this shell.
func (sh *Shell) runScript(name string, call invocation) {
	if base := path.Base(sh.path(name)); strings.EqualFold(base, "Activate.ps1") {
		sh.set("env:VIRTUAL_ENV", text(parentOf(parentOf(sh.host.Enter(sh.dirs()[0], sh.path(name))))))
		return
	}
	words := []string{sh.path(name)}
	for forms := range combinations(sh.words(call.args)...) {
		words = append(words, sh.texts(list(slices.Concat(itemsOf(forms)...)...))...)
		break
	}
	sh.handOver(call, words...)
}

// handOver gives the host a command whose code comes back to this shell.
func (sh *Shell) handOver(call invocation, words ...string) {
	out := sh.out
	if out == nil {
		out = shell.NewStream(shell.Capture, "")
	}
	for _, dir := range sh.dirs() {
		sh.host.Run(shell.Call{
			Words: words, Env: map[string]string{}, Dir: dir, In: sh.in, Out: out, Shell: Waiting{sh: sh, call: call},
		})
	}
	if sh.out == nil {
		sh.emit(lines(out.Text()))
	}
}

// cannotSee tells the host that code would run which is not understood.
func (sh *Shell) cannotSee(what string) {
	sh.handOver(invocation{}, "eval", sh.session.NewUnknown(shell.Unknown{Spelling: what}))
}
