package gatepost.gates.deletes_test

import data.gatepost.gates.deletes as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"rm -rf ~": {"deny"},
		"rm -rf /etc": {"deny"},
		"rm -rf /var/lib/docker": {"deny"},
		"chmod -R 777 /": {"deny"},
		"cat a > /dev/sda": {"deny"},
		"rm -rf .": {"needs_approval"},
		"rm -rf content": {"needs_approval"},
		"rm -rf src/build": {"needs_approval"},
		"rm content/*.md": {"needs_approval"},
		"rm ~/a.txt": {"needs_approval"},
		`rm -rf "$DIR"`: {"needs_approval"},
		"rm -rf /tmp": {"needs_approval"},
		"rm .git/HEAD": {"needs_approval"},
		"rm -rf /usr/local/go": {"needs_approval"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.decision | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"rm content/a.md",
		"rm -rf web/node_modules",
		"rm -rf dist public",
		"rm *.log",
		"rm -rf /tmp/a",
		"rm .git/index.lock",
	]

	gate.objections == set() with input as testing.shell(command)
}

test_state_decides[state] if {
	some state, stops in {
		{"known": true}: 0,
		{"known": true, "unsaved": ["content/a.md"]}: 1,
		{"known": false}: 1,
	}

	line := testing.shell("rm -r content")
	paths := [object.union(line.paths[0], {"state": state})]
	found := gate.objections with input as object.union(line, {"paths": paths})
	count(found) == stops
}

test_says_why_no_copy_can_be_kept[reason] if {
	some reason, want in {
		"secret": "a.txt would be overwritten, and no copy can be kept: it holds secrets",
		"size": "a.txt would be overwritten, and no copy can be kept: it is too large",
	}

	line := testing.shell("echo a > a.txt")
	paths := [object.union(line.paths[0], {"state": {"no_copy": reason}})]
	found := gate.objections with input as object.union(line, {"paths": paths})
	{objection.message | some objection in found} == {want}
}

test_stops_emptying_files_by_wildcard if {
	found := gate.objections with input as testing.shell("truncate -s 0 content/*.md")
	{objection.class | some objection in found} == {"destructive"}
}
