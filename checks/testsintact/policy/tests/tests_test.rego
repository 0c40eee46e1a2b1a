package tests_test

import data.tests

_change(path, old, now) := [{
	"path": path, "old_path": path, "status": "modified", "old_content": concat("\n", old), "content": concat("\n", now),
	"added": [{"line": i + 1, "text": text} | some i, text in now; not text in old],
	"removed": [{"line": i + 1, "text": text} | some i, text in old; not text in now],
}]

test_a_skip_is_found_at_its_line if {
	files := _change("a_test.go", ["func TestA(t *T) {", "}"], ["func TestA(t *T) {", "\tt.Skip()", "}"])
	found := tests.deny_skipped with input.files as files
	{[f.path, f.line] | some f in found} == {["a_test.go", 2]}
}

test_a_removed_test_is_a_warning if {
	found := tests.warn_removed with input.files as _change("test_a.py", ["def test_a():", "  assert a()"], [])
	{f.msg | some f in found} == {`the test "test_a" is removed`}
}

test_a_swallowed_failure_is_found if {
	found := tests.deny_hidden with input.files as _change("Makefile", ["\tpytest"], ["\tpytest || true"])
	{f.line | some f in found} == {1}
}
