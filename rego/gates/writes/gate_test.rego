package gatepost.gates.writes_test

import data.gatepost.gates.writes as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"echo a >> ~/.bashrc": {"out_of_scope"},
		"cp a /etc/a": {"out_of_scope"},
		`echo a > "$OUT"`: {"out_of_scope"},
		"mv ../b/a.md .": {"out_of_scope"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"echo a > a.md",
		"echo a > /tmp/a",
		"echo a > ~/.claude/plans/a.md",
		"cp /etc/hosts .",
	]

	gate.objections == set() with input as testing.shell(command)
}
