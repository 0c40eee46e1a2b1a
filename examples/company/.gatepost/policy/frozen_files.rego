# METADATA
# title: Existing migrations and generated files stay as they are
# custom:
#   fix: add a new migration, or change the source and run the generator
package gatepost.gates.frozen_files

import data.gatepost.lib.objection

# This stops the edit. rules/frozen.rego judges the result, whatever made it, and in ci.
objections contains objection.about(path, "frozen", "deny", sprintf("%s must stay as it is", [path.name])) if {
	input.agent != "ci"
	some path in input.paths
	path.zone == "project"
	regex.match(`^(migrations|gen)/`, path.name)
	path.access in {"write", "delete", "move"}
	path.state.exists
	not path.state.made_by_run
}
