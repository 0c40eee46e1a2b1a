# METADATA
# title: Remote shells and copies
# description: >-
#   Running commands on another machine, or copying to one, changes state off this machine.
#   Downloads pass. Once the person has let a run read on an ssh host, further reads there pass.
# custom:
#   fix: work on a local copy, or ask the person
package gatepost.gates.remote_access

import data.gatepost.lib.tools

objections contains _with_promise(found, command) if {
	some index, command in input.commands
	not _is_allowed_read(command)
	some found in tools.objections(data.gates.remote_access.tools[command.argv[0]], command, index)
}

_is_read(command) if [command.argv[0], command.read_only] == ["ssh", true]

_is_allowed_read(command) if {
	_is_read(command)
	command.target in input.run.ssh_hosts
}

_with_promise(found, command) := object.union(found, {"message": message}) if {
	_is_read(command)
	message := sprintf(
		"ssh reads on %s; once this is approved, further reads there pass for this run",
		[command.target],
	)
}

else := found
