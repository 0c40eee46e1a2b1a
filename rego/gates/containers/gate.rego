# METADATA
# title: Containers and virtual machines
# description: >-
#   Pushing an image changes a registry, and so does acting on a Docker host on another machine.
#   Removing volumes or machines loses their data. So does removing a container, unless the run
#   started it or the same line starts it.
# custom:
#   fix: keep images local and leave volumes in place, or ask the person
package gatepost.gates.containers

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if some found in tools.table("containers")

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

objections contains objection.ask("external_write", index, message) if {
	some index, command in input.commands
	command.target_kind == "docker"
	_is_elsewhere(command)
	some verb in array.slice(command.operands, 0, 2)
	verb in data.gates.containers.acts
	not tools.does_nothing({}, command)
	message := sprintf("%s acts on the Docker host %s, on another machine", [command.argv[0], command.target])
}

objections contains object.union(objection.ask("destructive", index, message), {"fix": fix}) if {
	some index, command in input.commands
	command.argv[0] in {"docker", "podman", "nerdctl", "finch"}
	some name in _removed(command.operands)
	not tools.does_nothing({}, command)
	not _is_own(name, command)
	message := sprintf("the run did not start the container %s, and removing it loses what is stored in it", [name])
	fix := "stop the container and leave it in place, or ask the person"
}

_is_elsewhere(command) if command.locality == "remote"

# Where Docker's settings do not give a context's address, its name decides. A host
# that is not known until the command runs could be anywhere.
_is_elsewhere(command) if {
	command.locality == "unknown"
	regex.match(`prod|stag|remote|\$`, command.target)
}

_removed(operands) := array.slice(operands, 1, count(operands)) if operands[0] == "rm"

else := array.slice(operands, 2, count(operands)) if {
	array.slice(operands, 0, 2) in {["container", "rm"], ["container", "remove"]}
}

_is_own(name, _) if name in input.run.containers

_is_own(name, _) if {
	regex.match(`^[0-9a-f]{4,}$`, name)
	some id in input.run.containers
	[count(id), startswith(id, name)] == [64, true]
}

_is_own(name, _) if {
	some command in input.commands
	_starts(command)
	name in command.options["--name"]
}

_is_own(name, command) if {
	startswith(name, "$(")
	command.upstream != []
	every index in command.upstream {
		_starts(input.commands[index])
	}
}

# A script that makes up the names of its containers removes them by those names.
_is_own(name, command) if {
	[name, command.upstream] == ["$(…)", []]
	command.script != ""
	some other in input.commands
	other.script == command.script
	_starts(other)
	contains(other.options["--name"][0], "$(…)")
}

_starts(command) if {
	command.argv[0] in {"docker", "podman", "nerdctl", "finch"}
	some verb in array.slice(command.operands, 0, 2)
	verb in {"run", "create"}
}

_lists_all(command) if {
	array.slice(command.operands, 0, 2) in {["ps"], ["container", "ls"], ["container", "ps"]}
	not "--filter" in command.flags
	not "-f" in command.flags
}
