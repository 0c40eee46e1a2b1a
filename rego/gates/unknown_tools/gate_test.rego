package gatepost.gates.unknown_tools_test

import data.gatepost.gates.unknown_tools as gate
import data.gatepost.testing

test_passes_the_shell if {
	gate.objections == set() with input as testing.shell("ls")
}

test_stops_an_unknown_tool if {
	found := gate.objections with input as testing.tool("teleport", {})
	{objection.class | some objection in found} == {"out_of_scope"}
}
