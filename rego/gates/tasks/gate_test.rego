package gatepost.gates.tasks_test

import data.gatepost.gates.tasks as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"make build deploy": {"external_write"},
		"npm run release": {"external_write"},
		"yarn deploy:prod": {"external_write"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"make -n deploy",
		"make deploy-check",
		"npm run build",
	]

	gate.objections == set() with input as testing.shell(command)
}

test_trusts_the_contents_over_the_name if {
	line := testing.shell("make deploy")
	inner := object.union(testing.shell("ls").commands[0], {"script": "Makefile#deploy"})
	gate.objections == set() with input as object.union(line, {"commands": [line.commands[0], inner]})
}
