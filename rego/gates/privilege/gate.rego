# METADATA
# title: Running as another user
# description: Anything under sudo or its kin is out of scope, whatever it does.
# custom:
#   fix: do it without elevated rights, or ask the person
package gatepost.gates.privilege

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if some found in tools.table("privilege")

objections contains objection.ask("out_of_scope", index, message) if {
	some index, command in input.commands
	command.container == ""
	some wrapper in command.wrappers
	data.gates.privilege.tools[wrapper]
	message := sprintf("%s runs %s with another user's rights", [wrapper, command.argv[0]])
}
