# METADATA
# title: Containers and virtual machines
# description: Pushing an image changes a registry. Removing volumes or machines loses their data.
# custom:
#   fix: keep images local and leave volumes in place, or ask the person
package gatepost.gates.containers

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if {
	some index, command in input.commands
	some found in tools.objections(data.gates.containers.tools[command.argv[0]], command, index)
}

objections contains objection.ask("destructive", index, message) if {
	some index, command in input.commands
	command.argv[0] in {"docker", "podman", "nerdctl"}
	some verb in array.slice(command.operands, 0, 2)
	verb in {"rm", "kill", "stop"}
	not command.operands[0] in {"image", "network", "compose"}
	some source in command.upstream
	_lists_all(input.commands[source])
	message := sprintf("%s %s acts on every container, not only this project's", [command.argv[0], verb])
}

_lists_all(command) if {
	array.slice(command.operands, 0, 2) in {["ps"], ["container", "ls"], ["container", "ps"]}
	not "--filter" in command.flags
	not "-f" in command.flags
}
