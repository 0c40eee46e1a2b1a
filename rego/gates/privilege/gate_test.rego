package gatepost.gates.privilege_test

import data.gatepost.gates.privilege as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"sudo ls": {"out_of_scope"},
		"sudo -v": {"out_of_scope"},
		"env A=1 doas sh -c ls": {"out_of_scope"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"echo sudo",
		"docker exec app sudo ls",
	]

	gate.objections == set() with input as testing.shell(command)
}
