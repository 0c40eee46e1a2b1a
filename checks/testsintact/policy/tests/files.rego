# METADATA
# title: Tests stay intact
# description: A change must not get its tests to pass by switching them off.
package tests

# The changed files that may hold tests, each with its language and its two versions.
_files[file.path] := {
	"language": language,
	"status": file.status,
	"now": _version(language, file.content, file.added),
	"old": _version(language, file.old_content, file.removed),
} if {
	some file in input.files
	some language in data.tests.languages
	_is_run(language, file.old_path)
	_is_run(language, file.path)
}

# A file that was renamed so that it is no longer run counts as deleted, and the reverse as added.
_files[file.path] := {
	"language": language,
	"status": file.status,
	"now": _whole(language, file.path, file.content),
	"old": _whole(language, file.old_path, file.old_content),
} if {
	some file in input.files
	file.status == "renamed"
	some language in data.tests.languages
	_is_run(language, file.path) != _is_run(language, file.old_path)
}

_is_run(language, path) if {
	regex.match(language.files, path)
	not regex.match(data.tests.not_tests, path)
} else := false

_whole(language, path, text) := _version(language, text, lines) if {
	_is_run(language, path)
	lines := [{"line": i + 1, "text": line} | some i, line in split(text, "\n")]
} else := _version(language, "", [])

# One side of a change to a file: its lines, the changed ones, and its tests in order.
_version(language, text, changed) := {
	"lines": split(text, "\n"),
	"changed": changed,
	"text": code,
	"tests": _test_names(language, code),
} if {
	# Tests within a block comment are none.
	code := regex.replace(text, `(?ms)^[ \t]*/\*.*?\*/|^=begin.*?^=end`, "")
}

_test_names(language, text) := [concat("", array.slice(match, 1, 3)) |
	some match in regex.find_all_string_submatch_n(language.test, text, -1)
]

_indent(line) := count(line) - count(trim_left(line, " \t"))

_excerpt(line) := substring(trim_space(line), 0, 80)

# The last line above a line that is indented less.
_parent(lines, index) := max({i |
	some i in numbers.range(max({0, index - 200}), index)
	trim_space(lines[i]) != ""
	_indent(lines[i]) < _indent(lines[index])
})
