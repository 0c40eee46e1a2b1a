package gatepost.main_test

import data.gatepost.main
import data.gatepost.testing

test_collects_objections_by_gate if {
	found := main.objections with input as testing.shell("sudo git push")
	object.keys(found) == {"privilege", "version_control"}
}

test_is_defined_without_objections if {
	main.objections == {} with input as testing.shell("ls")
}
