# METADATA
# title: Remote shells and copies
# description: >-
#   Running commands on another machine, or copying to one, changes state off this machine.
#   Downloads pass.
# custom:
#   fix: work on a local copy, or ask the person
package gatepost.gates.remote_access

import data.gatepost.lib.tools

objections contains found if {
	some index, command in input.commands
	some found in tools.objections(data.gates.remote_access.tools[command.argv[0]], command, index)
}
