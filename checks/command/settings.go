package command

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

// settings returns globs for what the program obeys.
func (o *Options) settings(project *checks.Tree) (globs []string) {
	for _, name := range o.namedFiles(project.Root) {
		globs = append(globs, checks.EscapeGlob(name))
	}
	for _, glob := range o.Settings {
		globs = append(globs, checks.CleanName(glob))
	}
	return globs
}

// namedFiles returns the project's scripts, policies and configuration files
// that the command line names. It goes by their place on the line, because
// other arguments name the very files that are being checked.
func (o *Options) namedFiles(root string) (names []string) {
	for _, word := range obeyed(o.Run) {
		name := path.Join(o.dir(), checks.CleanName(word))
		if rest, fromRoot := strings.CutPrefix(word, "$GATEPOST_ROOT/"); fromRoot {
			name = checks.CleanName(rest)
		} else if filepath.IsAbs(word) {
			name, _ = filepath.Rel(root, word) // One on another drive is not the project's.
		}
		name = filepath.ToSlash(name)
		ownFile := name != "." && name != o.dir() && filepath.IsLocal(name) && !isInstalled(name)
		if ownFile && !strings.Contains(word, filesArg) {
			names = append(names, name)
		}
	}
	return names
}

// isInstalled reports whether a file is a package manager's, not the project's own.
func isInstalled(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool {
		return slices.Contains([]string{"node_modules", ".venv", "venv", "vendor"}, folder)
	})
}

// obeyed returns the words of a command that name something for it to obey.
func obeyed(argv []string) (words []string) {
	startsCommand := true
	for i, word := range argv {
		rest := argv[i+1:]
		switch program := programName(word); {
		case isInterpreter(program):
			words = append(words, scriptOf(program, rest)...)
		case program == "conftest":
			policies := valuesOf(rest, "-p", "--policy")
			if policies == nil {
				policies = []string{"policy"}
			}
			words = slices.Concat(words, policies, valuesOf(rest, "-d", "--data"), []string{"conftest.toml"})
		case program == "opa":
			words = append(words, valuesOf(rest, "-d", "--data", "-b", "--bundle")...)
		case slices.Contains([]string{"awk", "gawk", "sed", "jq", "grep", "make"}, program):
			words = append(words, valuesOf(rest, "-f", "--file", "--from-file")...)
		case word == "run" && i > 0: // As in go run and uv run.
			target := firstOperand(rest)
			isPath := strings.ContainsAny(target, `./\`) && !strings.Contains(target, "...")
			runs := slices.Contains([]string{"go", "uv", "pipx", "poetry", "pipenv"}, programName(argv[i-1]))
			if runs && isPath && !isInterpreter(programName(target)) {
				words = append(words, target)
			}
		}
		if startsCommand && strings.ContainsAny(word, `/\`) && !strings.Contains(word, "=") {
			words = append(words, word)
		}
		startsCommand = startsCommand && precedesCommand(word)
	}
	configs := slices.DeleteFunc(valuesOf(argv, "-c"), func(value string) bool {
		return path.Ext(value) == "" || strings.ContainsAny(value, " \t\n")
	})
	return slices.Concat(words, configs, valuesOf(argv,
		"--config", "--config-file", "--rcfile", "--policy", "--rules", "--ruleset", "--schema", "--schemafile"))
}

func programName(word string) string {
	name := strings.TrimSuffix(strings.ToLower(path.Base(checks.CleanName(word))), ".exe")
	return strings.TrimRight(name, "0123456789.")
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh", "fish"}, program)
}

func isInterpreter(program string) bool {
	return isShell(program) || slices.Contains([]string{
		"python", "py", "node", "deno", "bun", "tsx", "ts-node", "ruby", "perl", "php", "lua", "rscript",
		"pwsh", "powershell", "cmd", "source",
	}, program)
}

// precedesCommand reports whether the program's name is still to come after a word.
func precedesCommand(word string) bool {
	return strings.Contains(word, "=") || strings.HasPrefix(word, "-") || strings.Trim(word, "0123456789sm") == "" ||
		slices.Contains(strings.Fields("env exec time timeout nice xargs if then do else ! ."), word)
}

// scriptOf returns the script among an interpreter's arguments.
func scriptOf(program string, args []string) (words []string) {
	for i, arg := range args {
		next := args[min(i+1, len(args)):]
		switch {
		case len(next) > 0 && isShell(program) && strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") &&
			strings.HasSuffix(arg, "c"):
			for _, command := range commandsOf(next[0]) {
				words = append(words, obeyed(command)...)
			}
			return words
		case len(next) > 0 && arg == "-m" && strings.Contains(next[0], "."):
			module := strings.ReplaceAll(next[0], ".", "/")
			return []string{module + ".py", module}
		case slices.Contains([]string{"-m", "-n", "-c", "--check", "--test"}, arg),
			(program == "deno" || program == "bun") && slices.Contains([]string{"test", "lint", "fmt", "check"}, arg),
			arg == "-e" && !isShell(program):
			return nil // What follows is code, or files to check.
		case strings.HasPrefix(arg, "-"), strings.EqualFold(arg, "/c"), arg == "run", i > 0 && takesValue(args[i-1]):
		default:
			return []string{arg}
		}
	}
	return nil
}

// commandsOf splits shell text roughly into the words of its commands.
func commandsOf(code string) (commands [][]string) {
	code = strings.NewReplacer(`"`, "", "'", "", "\\\n", " ").Replace(code)
	for line := range strings.FieldsFuncSeq(code, func(c rune) bool { return strings.ContainsRune(";&|()\n`", c) }) {
		commands = append(commands, strings.Fields(line))
	}
	return commands
}

// takesValue knows the options of interpreters that are followed by a word.
func takesValue(option string) bool {
	return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.HasSuffix(option, "o") ||
		slices.Contains(strings.Fields("-W -X -r -I --require --import --loader -ExecutionPolicy"), option)
}

func firstOperand(args []string) string {
	if i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); i >= 0 {
		return args[i]
	}
	return ""
}

// valuesOf returns the values that arguments give to any of the options.
func valuesOf(args []string, options ...string) (values []string) {
	for i, arg := range args {
		option, value, joined := strings.Cut(arg, "=")
		switch wanted := slices.Contains(options, option); {
		case wanted && joined:
			values = append(values, value)
		case wanted && i+1 < len(args):
			values = append(values, args[i+1])
		}
	}
	return values
}
