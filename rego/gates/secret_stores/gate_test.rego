package gatepost.gates.secret_stores_test

import data.gatepost.gates.secret_stores as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"vault kv get secret/a": {"secret_access"},
		"pass site/key": {"secret_access"},
		"sops -d a.yaml": {"secret_access"},
		"vault kv put secret/a b=c": {"external_write"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"vault status",
		"pass ls",
		"op run -- npm start",
	]

	gate.objections == set() with input as testing.shell(command)
}
