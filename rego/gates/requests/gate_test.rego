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

test_judges_a_post_by_its_body[command] if {
	some command, want in {
		`curl -d '{"query":"{ viewer { id } }"}' https://example.com/graphql`: set(),
		`curl -d '{"query":"mutation { close }"}' https://example.com/graphql`: {"external_write"},
		`curl -d '{"jsonrpc":"2.0","method":"tools/list"}' https://example.com/mcp`: set(),
		`curl -d '{"jsonrpc":"2.0","method":"tools/call"}' https://example.com/mcp`: {"external_write"},
		"curl -d '{}' https://example.com/posts/_search": set(),
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_stops_a_credential_that_leaves_the_machine[loopback] if {
	some loopback, want in {true: set(), false: {"secret_access"}}

	line := testing.shell("curl https://example.com/")
	requests := [object.union(line.requests[0], {"credential": "GitHub token", "loopback": loopback})]
	found := gate.objections with input as object.union(line, {"requests": requests})
	{objection.class | some objection in found} == want
}
