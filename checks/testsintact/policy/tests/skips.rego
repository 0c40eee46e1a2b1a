package tests

# METADATA
# description: A skip that the change brings, unless a new test brings it for some machines only.
# entrypoint: true
deny_skipped contains _skip_finding(path, skip) if {
	some [path, skip] in _new_skips
	skip.reach != "platform"
}

# METADATA
# description: A test that ran everywhere is now skipped on some machines.
# entrypoint: true
warn_skipped contains _skip_finding(path, skip) if {
	some [path, skip] in _new_skips
	skip.reach == "platform"
}

# METADATA
# description: A focus that the change brings.
# entrypoint: true
deny_focused contains {
	"path": path,
	"line": line.line,
	"msg": sprintf("`%s` focuses on this test, so the others do not run", [_excerpt(line.text)]),
	"help": "take the focus off",
} if {
	some path, file in _files
	some line in file.now.changed
	regex.match(file.language.focus, line.text)
	not trim_space(line.text) in _removed_lines
}

_skip_finding(path, skip) := {
	"path": path,
	"line": skip.line,
	"msg": sprintf("`%s` keeps a test from running or from failing", [_excerpt(skip.text)]),
	"help": "remove it and make the test pass; if the test is wrong, correct it, or ask the person",
}

_removed_lines contains trim_space(line.text) if {
	some file in _files
	some line in file.old.changed
}

_new_skips contains [path, skip] if {
	some path, file in _files
	some skip in _added_skips[path]
	not _was_skipped(skip)
	not _only_reworded(path, file, skip)
	_concerns(file, skip)
}

_concerns(_, skip) if skip.reach == "always"

_concerns(file, skip) if _existed(file, skip.scope)

_added_skips[path] := _skips(file.language, file.now) if some path, file in _files

_removed_skips[path] := _skips(file.language, file.old) if some path, file in _files

# The same test lost a skip that reached as far, here or in the file that it came from.
_was_skipped(skip) if {
	some skips in _removed_skips
	some old in skips
	old.scope == skip.scope
	_covers(old, skip)
}

# A skipped test was renamed, or a skip was moved into a new helper.
_only_reworded(path, file, skip) if {
	not _existed(file, skip.scope)
	still_skipped := {new.scope | some new in _added_skips[path]}
	lost := [old | some old in _removed_skips[path]; _covers(old, skip); not old.scope in still_skipped]
	gained := [new | some new in _added_skips[path]; new.reach == skip.reach; not _existed(file, new.scope)]
	count(lost) >= count(gained)
}

_covers(old, _) if old.reach == "always"

_covers(_, new) if new.reach != "always"

_existed(file, "") if file.old.text != ""

_existed(file, scope) if {
	scope != ""
	some line in file.old.lines
	contains(line, scope)
	regex.match(file.language.scope, line)
	_name(line) == scope
}

_skips(language, version) := [{
	"line": line.line,
	"text": line.text,
	"scope": _scope(language, version.lines, index, kind),
	"reach": _reach(_condition(language, version.lines, index)),
} |
	some line in version.changed
	some kind in ["skip", "skip_next", "skip_file", "return"]
	index := line.line - 1
	_is(kind, language, version, index)
]

_is("skip_file", language, version, index) if regex.match(language.skip_file, version.lines[index])

_is(kind, language, version, index) if {
	kind in {"skip", "skip_next"}
	regex.match(language[kind], version.lines[index])
	not regex.match(language.comment, version.lines[index])
	not _in_long_string(language, version.lines, index)
}

# A return that a test always reaches, with more of the test below it.
_is("return", language, version, index) if {
	regex.match(data.tests.leaves, version.lines[index])
	statement := _outer_statement(version.lines, index)
	declaration := version.lines[_parent(version.lines, statement)]
	regex.match(language.scope, declaration)
	_name(declaration) in version.tests
	below := [line | some line in array.slice(version.lines, index + 1, index + 20); regex.match(`\w`, line)]
	_indent(below[0]) >= _indent(version.lines[statement])
}

# Go's TestMain ends with success, whatever the tests did.
_is("return", _, version, index) if {
	regex.match(`^\tos\.Exit\(0\)`, version.lines[index])
	startswith(version.lines[_parent(version.lines, index)], "func TestMain(")
}

_outer_statement(lines, index) := index - 1 if {
	regex.match(`^\s*if \(?(true|True)\)? ?[:{]\s*$`, lines[index - 1])
} else := index

# Tests of test tools hold sample tests in strings.
_in_long_string(language, lines, index) if {
	bits.and(strings.count(concat("\n", array.slice(lines, 0, index)), language.long_string), 1) == 1
}

# The name of the test, helper or group that a skip applies to, or "" for the whole file.
_scope(language, lines, index, "skip_next") := _name(lines[min(below)]) if {
	below := {i | some i in numbers.range(index, index + 40); regex.match(language.scope, lines[i])}
	below != set()
} else := ""

_scope(language, lines, index, kind) := _name(lines[max(above)]) if {
	kind in {"skip", "return"}
	above := {i |
		some i in numbers.range(max({0, index - 1000}), index)
		regex.match(language.scope, lines[i])
		_encloses(lines, i, index)
	}
	above != set()
} else := "" if {
	kind != "skip_next"
}

_encloses(_, outer, index) if outer == index

_encloses(lines, outer, index) if _indent(lines[outer]) < _indent(lines[index])

# A declaration's name: the word that it defines, else its first quoted text.
_name(line) := match[1] if {
	some match in regex.find_all_string_submatch_n(data.tests.names.defined, line, 1)
} else := match[1] if {
	some match in regex.find_all_string_submatch_n(data.tests.names.quoted, line, 1)
} else := trim_space(line)

# The text that says when a skip applies, or "" if it always does.
_condition(language, lines, index) := lines[index] if {
	regex.match(language.condition, lines[index])
	not regex.match(`\(\s*$`, lines[index])
} else := concat(" ", array.slice(lines, index, index + 3)) if {
	regex.match(language.condition, lines[index])
} else := concat(" ", array.slice(lines, parent - _lines_before(opener), parent + 1)) if {
	parent := _parent(lines, index)
	opener := lines[parent]
	regex.match(data.tests.conditions.opener, opener)
} else := ""

# An else, a case or a closing bracket has its condition further up.
_lines_before(line) := 0 if {
	regex.match(`^\s*(if|unless)\b`, line)
} else := 4

_reach("") := "always"

_reach(condition) := "always" if {
	regex.match(data.tests.conditions.always, condition)
} else := "platform" if {
	regex.match(data.tests.conditions.platform, regex.replace(condition, `reason\s*=.*`, ""))
} else := "sometimes" if {
	condition != ""
}
