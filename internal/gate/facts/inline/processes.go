package inline

import (
	"slices"
	"strings"
)

// processCall handles the functions that start programs.
func (r *reader) processCall(s site) (value, bool) {
	is := func(functions ...string) bool { return slices.Contains(functions, s.function) }
	bare := s.owner == ""
	switch {
	case s.from("subprocess", "Open3") && is("run", "call", "check_call", "check_output", "Popen", "getoutput",
		"getstatusoutput", "capture2", "capture3", "popen3"),
		(bare || s.from("os", "IO", "Kernel", "pty", "pexpect", "child_process", "Bun", "shelljs", "asyncio")) &&
			is(
				"system",
				"popen",
				"spawn",
				"shell_exec",
				"passthru",
				"proc_open",
				"execFile",
				"execa",
				"create_subprocess_shell",
			),
		is("exec") &&
			(bare && r.Language != Python || s.from("child_process", "shelljs")),
		is("execute") && s.from("os"),
		bare && is("script") && r.Language == "lua",
		is("Command") && s.from("Deno"),
		bare && is("check_call", "check_output", "Popen"):
		r.start(s)
	case s.from("os") && strings.HasPrefix(s.function, "execv"):
		r.start(site{arguments: arguments{positional: []value{s.at(1)}}})
	default:
		return r.clientCall(s)
	}
	return value{}, true
}

// start runs shell text, a list of words, or a program with its arguments.
func (r *reader) start(s site) {
	first := s.at(0, "args", "cmd")
	words := r.spread(first)
	if listed, ok := s.get(-1, "args"); ok && s.from("Deno") {
		words = append([]value{s.at(0)}, listed.items...)
	} else if first.kind != sequence {
		for _, arg := range s.positional[min(1, len(s.positional)):] {
			if arg.kind == sequence || len(arg.texts) > 0 && (r.Language == Ruby || r.Language == Perl) {
				words = append(slices.Clip(words), r.spread(arg)...)
			}
		}
	}
	switch {
	case first.kind == sequence && len(first.fields) > 0:
		for key := range len(first.fields) {
			r.exec(r.spread(first.fields[string(rune('A'+key))]), s.arguments)
		}
	case len(words) == 1 && first.kind != sequence:
		r.shell(first, s.arguments)
	default:
		r.exec(words, s.arguments)
	}
}

func (r *run) workingDir(args arguments) string {
	if dir, ok := args.get(-1, "cwd", "chdir"); ok {
		return r.one(dir)
	}
	return ""
}

func (r *run) shell(code value, args arguments) {
	for _, text := range r.possible(code) {
		r.host.Shell(text, r.workingDir(args))
	}
}

// exec starts a program once for each of the values that its words could have.
func (r *run) exec(words []value, args arguments) {
	const separator = "\x00"
	if len(words) == 0 {
		return
	}
	if words[0].origin == "sys.executable" || words[0].origin == "process.execPath" {
		words = append([]value{text(string(r.Language))}, words[1:]...)
	}
	for _, line := range r.joinAll(words, func(a, b string) string { return a + separator + b }).texts {
		r.host.Exec(strings.Split(line, separator), r.workingDir(args))
	}
}
