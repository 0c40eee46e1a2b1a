package tests

# METADATA
# description: A test that is gone, and was neither moved nor renamed.
# entrypoint: true
warn_removed contains {
	"path": path,
	"msg": _removal(gone),
	"help": "bring it back, unless what it tests is gone too",
} if {
	some path, file in _files
	_lost[path] != set()
	bodies := _bodies(file.language, file.old)
	gone := [name |
		some i, name in file.old.tests
		name in _lost[path]
		not name in _arrived
		not _renamed(bodies[i])
	]
	gone != []
}

# A test that lost all its assertions and gained nothing.
warn_removed contains {
	"path": path,
	"msg": sprintf("the test %q no longer asserts anything", [name]),
	"help": "bring its assertions back",
} if {
	some path, file in _files
	_loses_assertions(file)
	old := _bodies(file.language, file.old)
	now := _bodies(file.language, file.now)
	some j, name in file.now.tests
	not _asserts(file.language, now[j])
	_occurrences(file.old.tests, name) == 1
	some i, old_name in file.old.tests
	old_name == name
	_asserts(file.language, old[i])
	now[j] - old[i] == set()
}

# A line that may take tests out of the run, in a file that was there before.
warn_removed contains _narrowing(path, line) if {
	some path, file in _files
	file.old.tests != []
	some line in file.now.changed
	regex.match(file.language.narrows, line.text)
	not _has(file.old.changed, file.language.narrows)
	not line.line in {skip.line | some skip in _added_skips[path]}
}

warn_removed contains _narrowing(file.path, line) if {
	some file in input.files
	file.status != "added"
	some setting in data.tests.narrowing
	regex.match(setting.files, file.path)
	not _has(file.removed, setting.line)
	some line in file.added
	regex.match(setting.line, line.text)
}

_has(lines, pattern) if {
	some line in lines
	regex.match(pattern, line.text)
}

_narrowing(path, line) := {
	"path": path,
	"line": line.line,
	"msg": sprintf("`%s` may keep tests from running or from failing", [_excerpt(line.text)]),
	"help": "take it out, unless the tests are run elsewhere",
}

_removal([name]) := sprintf("the test %q is removed", [name])

_removal(names) := sprintf("%d tests are removed: %s", [count(names), concat(", ", shown)]) if {
	count(names) > 1
	shown := [sprintf("%q", [name]) | some name in array.slice(names, 0, 5)]
}

_occurrences(names, name) := count([1 | some other in names; other == name])

# The names that one version has more often than another.
_surplus(names, others) := missing | repeated if {
	missing := {name | some name in names} - {name | some name in others}
	repeated := {name | some name in _repeated(names); _occurrences(names, name) > _occurrences(others, name)}
}

_repeated(names) := {name | some i, name in sorted; sorted[i + 1] == name} if sorted := sort(names)

_lost[path] := _surplus(file.old.tests, file.now.tests) if some path, file in _files

_gained[path] := _surplus(file.now.tests, file.old.tests) if some path, file in _files

_arrived := union({names | some names in _gained})

# For each test, the lines of code from its declaration to the next test's.
_bodies(language, version) := [_code(language, body) |
	some body in array.slice(regex.split(language.test, version.text), 1, count(version.tests) + 1)
]

_code(language, text) := {trim_space(line) |
	some line in array.slice(split(text, "\n"), 1, 200)
	regex.match(`\w\w`, line)
	not trim_space(line) in {"end", "pass"}
	not regex.match(language.comment, line)
	not regex.match(data.tests.idle_line, trim_space(line))
}

_new_bodies contains body if {
	some path, file in _files
	_gained[path] != set()
	some i, body in _bodies(file.language, file.now)
	file.now.tests[i] in _gained[path]
}

# A new test has at least half of the lines.
_renamed(body) if {
	some new in _new_bodies
	2 * count(body & new) >= count(body)
}

_loses_assertions(file) if {
	some line in file.old.changed
	regex.match(file.language.assertion, line.text)
}

_asserts(language, body) if {
	some line in body
	regex.match(language.assertion, line)
}
