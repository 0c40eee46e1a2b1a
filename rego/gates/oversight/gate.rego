# METADATA
# title: Commands that change the oversight
# description: >-
#   Only the person may answer requests, grant trust or speak for a client, so those gatepost
#   commands are denied. Installing hooks, accepting faults into the baseline, adding an MCP server,
#   starting an agent without its guards, skipping git hooks
#   through a variable and setting gatepost's own variables need approval.
# custom:
#   fix: ask the person to do this themselves
package gatepost.gates.oversight

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if some found in tools.table("oversight")

objections contains objection.ask("tamper", index, message) if {
	some index, command in input.commands
	_sets_variables(command)
	some name in _variables(command)
	_misleads(name, command)
	message := sprintf("setting %s changes how the agent is watched", [name])
}

_sets_variables(command) if command.argv[0] in {"export", "unset", "declare"}

_sets_variables(command) if {
	some _ in command.env
}

_variables(command) := {split(word, "=")[0] | some word in command.operands} if {
	command.argv[0] in {"export", "unset", "declare"}
}

else := object.keys(command.env)

# Trying out a decision under another scope records nothing.
_misleads(name, command) if {
	startswith(name, "GATEPOST_")
	array.slice(command.argv, 0, 2) != ["gatepost", "gate"]
}

_misleads(name, command) if {
	name in data.gates.oversight.folder_variables
	data.gates.oversight.tools[command.argv[0]].reads_folders
}
