package batch

import (
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/winargs"
)

// CommandOf returns the command in the words that follow cmd's /c or /k.
func CommandOf(words []string) string { return unwrap(winargs.Join(words)) }

// unwrap takes off a command's first and last quote if it starts with one, as cmd
// does, unless they are only there for the name of a program.
func unwrap(line string) string {
	inner, quoted := strings.CutPrefix(line, `"`)
	last := strings.LastIndexByte(inner, '"')
	if !quoted || last < 0 {
		return line
	}
	name := strings.ToLower(inner[:last])
	first, _, _ := strings.Cut(name, " ")
	if !strings.ContainsAny(name, `"&<>|`) && strings.ContainsAny(first, `\/`) && !strings.Contains(first[1:], ".") &&
		(strings.HasSuffix(name, ".exe") || strings.HasSuffix(name, ".bat") || strings.HasSuffix(name, ".cmd")) {
		return line
	}
	return inner[:last] + inner[last+1:]
}

// simple follows a command for each text that its variables could give it.
func (sh *Shell) simple(written string) {
	var arms []func()
	for _, text := range sh.expand(written) {
		arms = append(arms, func() {
			// A variable's value may hold further commands.
			if p := (parser{rest: text}); text != written && p.until("&|", false) != text {
				sh.Run(strings.ReplaceAll(text, "%", "%%"))
				return
			}
			sh.redirected(text, sh.command)
		})
	}
	sh.oneOf(arms)
}

func (sh *Shell) oneOf(arms []func()) {
	if len(arms) == 1 {
		arms[0]()
	} else {
		sh.branches(arms...)
	}
}

// redirection is < or > with the name of a file.
type redirection struct{ operator, name string }

// unescape takes the carets and redirections out of a command.
func unescape(text string) (command string, redirections []redirection) {
	var plain []byte
	inQuotes := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '^' && !inQuotes:
			if i++; i < len(text) && text[i] != '\n' {
				plain = append(plain, text[i])
			}
		case (c == '>' || c == '<') && !inQuotes:
			p := parser{rest: strings.TrimLeft(text[i:], "<>")}
			operator := text[i : len(text)-len(p.rest)]
			if n := len(plain); n > 0 && plain[n-1] >= '0' && plain[n-1] <= '9' && (n == 1 || plain[n-2] == ' ') {
				operator, plain = string(plain[n-1])+operator, plain[:n-1]
			}
			redirections = append(redirections, redirection{operator, strings.ReplaceAll(p.word("<>"), `"`, "")})
			i = len(text) - len(p.rest) - 1
		default:
			inQuotes = inQuotes != (c == '"')
			plain = append(plain, c)
		}
	}
	return string(plain), redirections
}

// redirected follows a command under the redirections in its text.
func (sh *Shell) redirected(text string, follow func(command string)) {
	command, redirections := unescape(text)
	in, out, dirs := sh.in, sh.out, sh.now[dirKey]
	var after []func()
	for _, r := range redirections {
		stream, name := shell.NewStream(shell.Null, ""), fspath.Slashed(sh.delayed(r.name)[0])
		switch device := strings.ToLower(name); {
		case strings.HasPrefix(name, "&") || device == "con":
			continue
		case device == "nul" || device == "/dev/null":
		case strings.Contains(r.operator, "<"):
			stream = shell.NewStream(shell.File, sh.host.ReadFrom(dirs[0], name))
		default:
			stream.Kind = shell.File
			for _, dir := range dirs {
				appends := strings.HasSuffix(r.operator, ">>")
				after = append(after, func() { sh.host.WroteTo(dir, name, stream.Text(), appends) })
			}
		}
		if strings.Contains(r.operator, "<") {
			sh.in = stream
		} else if r.operator[0] == '>' || r.operator[0] == '1' {
			sh.out = stream
		}
	}
	var arms []func()
	for _, form := range sh.delayed(command) {
		arms = append(arms, func() { follow(form) })
	}
	sh.oneOf(arms)
	sh.in, sh.out = in, out
	for _, finish := range after {
		finish()
	}
}

func (sh *Shell) command(line string) {
	line = strings.TrimLeft(line, " \t@")
	end := strings.IndexAny(line+" ", " \t/\\.,;=:(+[")
	name, rest := strings.ToLower(line[:end]), line[end:]
	// A dot or backslash may follow echo and cd, but makes any other name a file's.
	isFile := strings.IndexAny(rest, `.\`) == 0 && name != "echo" && name != "cd"
	switch words := winargs.Split(line); {
	case len(words) == 0:
	case len(words[0]) == 2 && words[0][1] == ':':
		sh.changeDir(words[0] + "/")
	case isFile || !sh.builtin(name, rest) && !sh.fileCommand(name, rest):
		words[0] = fspath.Slashed(words[0])
		sh.run(words...)
	}
}

// run tells the host of a program, in each folder that could be the working folder.
func (sh *Shell) run(words ...string) {
	env := map[string]string{}
	for name, values := range sh.now {
		if env[name] = values[0]; len(values) > 1 {
			env[name] = sh.session.Derive("%"+name+"%", values...)
		}
	}
	delete(env, dirKey)
	for _, dir := range sh.now[dirKey] {
		if sh.session.Spend(len(words)+len(env)/4, 0) {
			sh.host.Run(shell.Call{Words: words, Env: env, Dir: dir, In: sh.in, Out: sh.out, Shell: Caller{sh}})
		}
	}
}

// fields splits the arguments of cmd's own commands, to which a backslash is no escape.
func fields(text string) (words []string) {
	p := parser{rest: strings.ReplaceAll(text, "^", "^^")}
	for p.skip(" \t\n,;"); p.rest != ""; p.skip(" \t\n,;") {
		words = append(words, strings.NewReplacer(`"`, "", "^^", "^").Replace(p.word(",;")))
	}
	return words
}
