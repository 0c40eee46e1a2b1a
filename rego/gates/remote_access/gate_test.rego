package gatepost.gates.remote_access_test

import data.gatepost.gates.remote_access as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"ssh web ls --help": {"external_write"},
		"scp -r public web:/srv": {"external_write"},
		"nc example.com 25": {"external_write"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"ssh -T git@example.com",
		"scp web:/a.log .",
		"rsync -n a web:/srv",
		"rsync -a a/ b/",
		"nc -z example.com 25",
	]

	gate.objections == set() with input as testing.shell(command)
}
