package gatepost.gates.requests_test

import data.gatepost.gates.requests as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"curl -d a=1 https://example.com/": {"external_write"},
		"curl -X DELETE https://example.com/": {"external_write"},
		"curl http://169.254.169.254/latest/meta-data/iam/security-credentials/a": {"secret_access"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"curl https://example.com/",
		"curl -d a=1 http://localhost:8080/",
	]

	gate.objections == set() with input as testing.shell(command)
}
