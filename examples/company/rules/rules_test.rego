package rules_test

import data.changelog
import data.dependencies
import data.frozen

_file(path, status) := {"path": path, "old_path": path, "status": status, "added": [{"line": 1, "text": "x"}]}

test_frozen if {
	count(frozen.deny) == 1 with input.files as [_file("migrations/1.sql", "modified")]
	count(frozen.deny) == 0 with input.files as [_file("migrations/2.sql", "added")]
	count(frozen.deny) == 1 with input.files as [_file("gen/a.go", "modified")]
	count(frozen.deny) == 0 with input.files as [_file("gen/a.go", "modified"), _file("proto/a.proto", "modified")]
}

test_dependencies if {
	old := json.marshal({"dependencies": {"kept": "1"}})
	now := json.marshal({"scripts": {"new": "x"}, "dependencies": {"kept": "2", "zod": "4", "left-pad": "1"}})
	found := dependencies.deny with input.files as [{"path": "package.json", "old_content": old, "content": now}]
	{f.msg | some f in found} == {"the new dependency left-pad is not approved"}
}

test_changelog if {
	count(changelog.deny) == 1 with input.files as [_file("api/a.go", "modified")]
	count(changelog.deny) == 0 with input.files as [_file("api/a.go", "modified"), _file("CHANGELOG.md", "modified")]
}
