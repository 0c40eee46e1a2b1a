package facts

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// followEscapes follows the files and shell commands that are named in a
// program's own little language or settings.
func (c *call) followEscapes() {
	var code []string
	switch c.args.Name {
	case "sed":
		code = c.sedScript(strings.Join(c.args.Values(usage.Pattern), "\n"))
	case "vi":
		code = escaped(c.args.Values(usage.Text), "!", ":!")
	case "psql":
		code = escaped(append(c.args.Values(usage.Text), c.inputText()), `\!`)
	case "sqlite3":
		code = escaped(append(c.args.Values(usage.Text), c.inputText()), ".shell ", ".system ")
		c.databaseFile()
	case "tar":
		code = escaped(c.args.Options["--checkpoint-action"], "exec=")
	case "rsync":
		code = slices.Concat(c.args.Options["-e"], c.args.Options["--rsh"])
	case "ssh", "scp", "sftp":
		code = escaped(c.args.Options["-o"], "ProxyCommand=", "LocalCommand=")
	case "ssh-keygen":
		if !c.args.Has("-f") && (len(c.Words) == 1 || c.args.Has("-t", "-R")) {
			c.change(c.at(c.variable("HOME")+"/.ssh"), Write)
		}
	}
	switch c.name {
	case "git":
		code = c.gitHelpers()
	case "expect":
		script := strings.Join(append(c.args.Values(usage.Inline), c.inputText()), "\n")
		code = escaped(strings.Split(script, ";"), "spawn ", "exec ", "system ")
	}
	for _, text := range code {
		if text != "" && !isTransport(text) {
			helper := *c
			helper.In, helper.Env = noInput(), map[string]string{}
			helper.runCode(text, "sh", []string{})
		}
	}
}

// isTransport reports whether a helper is only ssh with options, which is no
// command of its own.
func isTransport(code string) bool {
	program, _, _ := strings.Cut(code, " ")
	return programName(program) == "ssh" && !strings.ContainsAny(code, ";&|`(\n")
}

// escaped returns the rest of each line that starts with one of the prefixes.
func escaped(texts []string, prefixes ...string) (code []string) {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		for _, prefix := range prefixes {
			if rest, ok := strings.CutPrefix(strings.TrimSpace(line), prefix); ok {
				code = append(code, rest)
			}
		}
	}
	return code
}

// sedScript records the files of sed's r and w commands, and returns the text of
// its e commands.
func (c *call) sedScript(script string) (code []string) {
	for script != "" {
		command := script[0]
		if script = script[1:]; command == '/' {
			script = skipDelimited(script, '/')
		}
		if (command == 's' || command == 'y') && script != "" {
			script = strings.TrimLeft(skipDelimited(skipDelimited(script[1:], script[0]), script[0]),
				"gpiImM0123456789")
		}
		if strings.IndexByte("rRwWeaicbt:#", command) < 0 {
			continue
		}
		var argument string
		argument, script, _ = strings.Cut(script, "\n")
		for more := argument; strings.HasSuffix(more, `\`); {
			more, script, _ = strings.Cut(script, "\n") // The text of a, i or c goes on.
		}
		switch argument = strings.TrimSpace(argument); command {
		case 'r', 'R':
			c.touch(c.at(argument), Read)
		case 'w', 'W':
			c.touch(c.at(argument), Write)
		case 'e':
			code = append(code, argument)
		}
	}
	return code
}

// skipDelimited returns what follows the next unescaped delimiter.
func skipDelimited(text string, delimiter byte) string {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[i+1:]
		case '\\':
			i++
		case '[':
			// A bracket expression may hold the delimiter.
			if end := strings.IndexByte(text[i:min(len(text), i+maxDetail)], ']'); end > 0 &&
				strings.IndexByte(text[i+end:], delimiter) >= 0 {
				i += end
			}
		}
	}
	return ""
}

// databaseFile records that SQL changes the file of an embedded database.
func (c *call) databaseFile() {
	if len(c.args.Operands) == 0 || c.args.Operands[0] == ":memory:" {
		return
	}
	sql := strings.Join(append(c.args.Values(usage.Text), c.inputText()), ";")
	for _, statement := range shell.Split(strings.ToLower(sql), ";\n") {
		verb, _, _ := strings.Cut(strings.TrimSpace(statement), " ")
		if slices.Contains([]string{"create", "insert", "update", "delete", "drop", "alter", "replace", "vacuum",
			".import"}, verb) {
			c.touch(c.at(c.args.Operands[0]), Write)
			return
		}
	}
}
