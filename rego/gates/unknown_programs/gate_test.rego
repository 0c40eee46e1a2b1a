package gatepost.gates.unknown_programs_test

import data.gatepost.gates.unknown_programs as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {"frobnicate deploy": {"external_write"}, "frobnicate topics delete a": {"external_write"}}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"frobnicate --level 3",
		"frobnicate deploy --dry-run",
		"mkdir deploy",
		"frobnicate check deploy",
		"bin/indexer pages delete a",
		"dotnet publish",
	]

	gate.objections == set() with input as testing.shell(command)
}

test_setting_stops_only_unknown_programs if {
	line := testing.shell("git status | sort; python3.12 -V; frobnicate")
	found := gate.objections with input as line with data.gatepost_settings.unknown_programs as "deny"
	{[objection.decision, objection.message] | some objection in found} == {[
		"deny",
		"no policy knows the program frobnicate",
	]}
}

test_a_script_that_was_read_is_known if {
	line := testing.shell("./ship.sh deploy")
	inner := object.union(testing.shell("ls").commands[0], {"script": "ship.sh"})
	gate.objections == set() with input as object.union(line, {"commands": [line.commands[0], inner]})
}

test_every_table_is_listed if {
	tables := {name | some name, table in data.gates; table.tools}
	tables == {name | some name in data.gates.unknown_programs.tables}
}
