package powershell

import (
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// native follows a program, once for each form that its words can take.
func (sh *Shell) native(program string, call invocation) {
	var input value
	if call.piped {
		input = call.input.orEmpty()
	}
	for _, arg := range call.args {
		if it, _ := arg.value.unwrapped().
			sole(); it.kind == process &&
			strings.HasPrefix(strings.ToLower(program), "taskkill") {
			sh.kill(arg.value)
		}
	}
	var output value
	for forms := range combinations(sh.words(call.args)...) {
		words := []string{sh.path(program)}
		for _, word := range sh.texts(list(slices.Concat(itemsOf(forms)...)...)) {
			words = append(words, sh.expandHome(word))
		}
		output = sh.either(output, sh.start(input, sh.out, words))
	}
	sh.emit(output)
}

func itemsOf(forms []form) [][]item {
	items := make([][]item, len(forms))
	for i, f := range forms {
		items[i] = f.items
	}
	return items
}

// words returns arguments as a program gets them.
func (sh *Shell) words(args []argument) []value {
	words := make([]value, len(args))
	for i, arg := range args {
		switch words[i] = arg.value; {
		case arg.flag != "" && arg.value == nil:
			words[i] = text(arg.flag)
		case arg.flag != "":
			words[i] = sh.operate("+", text(arg.flag+":"), arg.value)
		case arg.joined:
			words[i] = sh.operate("-join", arg.value, text(","))
		}
	}
	return words
}

// run follows a program whose output is that of the running cmdlet.
func (sh *Shell) run(input value, words ...string) { sh.emit(sh.start(input, sh.out, words)) }

// capture follows a program and returns its output.
func (sh *Shell) capture(input value, words ...string) value { return sh.start(input, nil, words) }

// quietly follows a program whose output goes nowhere.
func (sh *Shell) quietly(input value, words ...string) {
	sh.start(input, shell.NewStream(shell.Null, ""), words)
}

// start tells the host of a program, in each folder and environment that it could
// have. Without a stream for its output, it returns the output.
func (sh *Shell) start(input value, out *shell.Stream, words []string) (output value) {
	names, values := sh.exported()
	for forms := range combinations(append(values, input, sh.variables[dirKey])...) {
		if !sh.session.Spend(len(words)+len(names)/4, 0) {
			break
		}
		dir := sh.join(forms[len(names)+1], "")
		call := shell.Call{Words: words, Env: map[string]string{}, Dir: dir, In: sh.in, Out: out}
		for i, name := range names {
			call.Env[name] = sh.join(forms[i], " ")
		}
		if input != nil {
			call.In = shell.NewStream(shell.Pipe, sh.join(forms[len(names)], "\n")+"\n")
		}
		if out == nil && sh.piping {
			call.Out = shell.NewStream(shell.Pipe, "")
		} else if out == nil {
			call.Out = shell.NewStream(shell.Capture, "")
		}
		if sh.host.Run(call); out == nil {
			output = sh.either(output, lines(call.Out.Text()))
		}
	}
	return output
}

// exported returns the environment variables that the script has set. So that they
// do not multiply a command's forms, only the first few keep several values.
func (sh *Shell) exported() (names []string, values []value) {
	const few = 2
	sh.session.Spend(len(sh.variables)/32, 0)
	for key := range maps.Keys(sh.variables) {
		if name, ok := strings.CutPrefix(key, envPrefix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	several := 0
	for _, name := range names {
		v := sh.variables[envPrefix+name]
		if len(v) > 1 {
			if several++; several > few {
				v = sh.derive(v)
			}
		}
		values = append(values, v)
	}
	return names, values
}
