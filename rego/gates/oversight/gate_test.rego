package gatepost.gates.oversight_test

import data.gatepost.gates.oversight as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"gatepost approve 7f3a": {"deny"},
		"gatepost -C web trust": {"deny"},
		"gatepost init": {"needs_approval"},
		"export GATEPOST_SCOPE=a": {"needs_approval"},
		"XDG_STATE_HOME=/tmp/a gatepost status": {"needs_approval"},
		"claude --bare": {"needs_approval"},
		"pre-commit install": {"needs_approval"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.decision | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"gatepost note --next approve",
		"gatepost approve --help",
		"GATEPOST_SCOPE=a gatepost gate -- ls",
		"XDG_STATE_HOME=/tmp/a ls",
	]

	gate.objections == set() with input as testing.shell(command)
}
