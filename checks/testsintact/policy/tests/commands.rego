package tests

_commands := data.tests.commands

# METADATA
# description: A test command whose failure no longer fails anything.
# entrypoint: true
deny_hidden contains {
	"path": file.path,
	"line": line.line,
	"msg": sprintf("`%s` lets failing tests pass unnoticed", [_excerpt(line.text)]),
	"help": "let the failure through, and make the tests pass",
} if {
	some file in input.files
	not regex.match(data.tests.not_tests, file.path)
	found := _hiding(file.path, file.content, file.added)
	count(found) > count(_hiding(file.old_path, file.old_content, file.removed))
	some line in found
}

# The change takes a test command out, and brings none.
warn_removed contains {
	"path": file.path,
	"msg": sprintf("the test command `%s` is removed", [_excerpt(removed[0])]),
	"help": "bring it back, unless the tests are run elsewhere",
} if {
	not _adds_test_command
	some file in input.files
	regex.match(_commands.files, file.old_path)
	removed := [line.text | some line in file.removed; _runs_tests(line.text)]
	removed != []
}

# A command that ran all the tests now picks some.
warn_removed contains _narrowing(file.path, line) if {
	some file in input.files
	regex.match(_commands.files, file.path)
	old := [earlier | some earlier in file.removed; _runs_tests(earlier.text)]
	old != []
	not _has(old, _commands.selection)
	some line in file.added
	_runs_tests(line.text)
	regex.match(_commands.selection, line.text)
}

_adds_test_command if {
	some file in input.files
	regex.match(_commands.files, file.path)
	some line in file.added
	_runs_tests(line.text)
}

_runs_tests(line) if {
	regex.match(_commands.test, line)
	not regex.match(_commands.mention, line)
	not regex.match(`^\s*"[^"]*"\s*:\s*("[\^~>=<\d*]|[{\[])`, line) # A dependency or a section of package.json.
}

# Each script of a package is a command of its own, however many share a line.
_hiding(path, text, changed) := [line |
	some line in changed
	some script in regex.find_n(`"[^"]*"\s*:\s*"(\\.|[^"\\])*"`, line.text, -1)
	_hides(path, [script], 0)
] if {
	endswith(path, "package.json")
} else := [line |
	lines := split(text, "\n")
	some line in changed
	_hides(path, lines, line.line - 1)
] if {
	regex.match(concat("|", [_commands.files, concat("|", _settings_files)]), path)
} else := []

_settings_files contains setting.files if some setting in data.tests.settings

_hides(path, lines, index) if {
	some setting in data.tests.settings
	regex.match(setting.files, path)
	regex.match(setting.line, lines[index])
}

# pytest || true
_hides(path, lines, index) if {
	regex.match(_commands.files, path)
	parts := regex.split(_commands.swallow, lines[index])
	count(parts) > 1
	_fails_with_tests(concat(" ", [_continued(lines, index), parts[0]]))
}

# jest; echo done
_hides(path, lines, index) if {
	regex.match(concat("|", [`package\.json$`, _commands.makefiles]), path)
	parts := regex.split(_commands.goes_on, lines[index])
	count(parts) > 1
	not contains(lines[index], "set -e")
	_fails_with_tests(parts[0])
}

# jest | tee log, which has the status of tee.
_hides(path, lines, index) if {
	regex.match(concat("|", [`package\.json$`, _commands.makefiles]), path)
	parts := regex.split(_commands.piped, lines[index])
	count(parts) > 1
	_runs_tests(parts[0])
	not regex.match(`pipefail|PIPESTATUS`, concat("\n", lines))
}

# true || jest
_hides(path, lines, index) if {
	regex.match(_commands.files, path)
	parts := regex.split(_commands.bypass, lines[index])
	_runs_tests(parts[1])
}

# exit 0 above the tests, or set +e with nothing that looks at their status.
_hides(path, lines, index) if {
	regex.match(_commands.files, path)
	regex.match(`^\s*(exit 0|set \+e)\s*$`, lines[index])
	rest := _rest_of_block(lines, index)
	not _status_counts(lines[index], rest)
	some line in rest
	_indent(line) == _indent(lines[index])
	_runs_tests(line)
}

# "test": "echo ok", where the script had something to run.
_hides(path, lines, index) if {
	regex.match(_commands.idle_script, lines[index])
	some file in input.files
	file.path == path
	some old in file.removed
	regex.match(_commands.script, old.text)
	not contains(old.text, "no test specified")
}

# A recipe's leading minus makes make go on.
_hides(path, lines, index) if {
	regex.match(_commands.makefiles, path)
	regex.match(`^(\t|    )[@+]?-[^-]`, lines[index])
	_continued(lines, index) == ""
	_runs_tests(lines[index])
}

# continue-on-error: true, in a step or a job that runs tests.
_hides(path, lines, index) if {
	regex.match(_commands.files, path)
	regex.match(_commands.tolerate, lines[index])
	some line in _block(lines, _block_start(lines, index))
	_runs_tests(line)
}

_status_counts(setting, rest) if {
	contains(setting, "set")
	regex.match(`\$\?|PIPESTATUS|\|\||\bif `, concat("\n", rest))
}

_status_counts(setting, rest) if {
	contains(setting, "set")
	commands := [line | some line in rest; trim_space(line) != ""]
	_runs_tests(commands[count(commands) - 1])
}

# The lines below one, up to the first that is indented less.
_rest_of_block(lines, index) := array.slice(lines, index + 1, min({count(lines)} | {i |
	some i, line in lines
	i > index
	trim_space(line) != ""
	_indent(line) < _indent(lines[index])
}))

_fails_with_tests(command) if _runs_tests(command)

_fails_with_tests(command) if regex.match(_commands.script, command)

# The lines above that a backslash joins to this one.
_continued(lines, index) := concat(" ", array.slice(lines, start + 1, index)) if {
	start := max({-1} | {i | some i in numbers.range(index - 20, index - 1); _ends_command(lines[i])})
}

_ends_command(line) if not endswith(line, `\`)

_block_start(lines, index) := index if {
	startswith(trim_space(lines[index]), "- ")
} else := _parent(lines, index)

# A line of YAML with the more indented lines below it.
_block(lines, start) := array.slice(lines, start, min({count(lines)} | {i |
	some i, line in lines
	i > start
	not regex.match(`^\s*(#|$)`, line)
	_indent(line) <= _indent(lines[start])
}))
