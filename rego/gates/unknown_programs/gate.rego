# METADATA
# title: Unknown programs
# description: >-
#   A program that no table lists passes, unless its subcommand is deploy, publish or the like. With
#   before_tool.unknown_programs set, every such program is stopped.
# custom:
#   fix: use a program that the policy knows, or ask the person
#   routes: [
#     setting:unknown_programs, operand:deploy, operand:redeploy, operand:undeploy,
#     operand:publish, operand:unpublish,
#   ]
package gatepost.gates.unknown_programs

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if {
	decision := data.gatepost_settings.unknown_programs
	some index, command in input.commands
	not _is_known(command.argv[0])
	not _was_read(command)
	message := sprintf("no policy knows the program %s", [command.argv[0]])
	found := object.union(objection.ask("out_of_scope", index, message), {"decision": decision})
}

objections contains objection.ask("external_write", index, message) if {
	some index, command in input.commands
	command.operands[0] in {"deploy", "redeploy", "undeploy", "publish", "unpublish"}
	not _is_known(command.argv[0])
	not _was_read(command)
	not tools.does_nothing({}, command)
	message := sprintf("%s %s reads like a change off this machine", [command.argv[0], command.operands[0]])
}

_is_known(program) if program in data.gates.unknown_programs.ordinary

_is_known(program) if {
	some gate in data.gates.unknown_programs.tables
	data.gates[gate].tools[program]
}

_is_known(program) if regex.match(`^(python|pip|ruby|perl|php|gcc|clang)-?[\d.]+$`, program)

# A script of the project is judged by the commands in it.
_was_read(command) if {
	some other in input.commands
	endswith(concat("", ["/", other.script]), concat("", ["/", command.argv[0]]))
}
