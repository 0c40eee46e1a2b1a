# METADATA
# title: Containers and virtual machines
# description: Pushing an image changes a registry. Removing volumes or machines loses their data.
# custom:
#   fix: keep images local and leave volumes in place, or ask the person
package gatepost.gates.containers

import data.gatepost.lib.tools

objections contains found if {
	some index, command in input.commands
	some found in tools.objections(data.gates.containers.tools[command.argv[0]], command, index)
}
