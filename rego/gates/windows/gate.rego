# METADATA
# title: Windows administration
# description: >-
#   Formatting a disk or deleting a main branch of the registry is denied. Deleting registry keys,
#   services or backups and stopping services are destructive. Other changes to the system are out
#   of scope. A PowerShell cmdlet that has no POSIX counterpart is judged by its verb. One that
#   names another computer, or belongs to a service such as Exchange, changes state off this machine.
# custom:
#   fix: use a cmdlet that only reads, add -WhatIf, or ask the person
package gatepost.gates.windows

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if some found in tools.table("windows")

objections contains objection.ask(effect.class, index, message) if {
	some index, command in input.commands
	command.wrappers[count(command.wrappers) - 1] == "cmdlet"
	name := command.argv[0]
	not data.gates.windows.tools[name]
	not tools.does_nothing({}, command)
	some effect in data.gates.windows.verbs
	split(name, "-")[0] in effect.verbs
	[effect.class, _is_elsewhere(command)] != ["out_of_scope", true]
	message := concat(" ", [name, effect.does])
}

objections contains objection.ask("external_write", index, message) if {
	some index, command in input.commands
	command.wrappers[count(command.wrappers) - 1] == "cmdlet"
	_is_elsewhere(command)
	not tools.does_nothing({}, command)
	some effect in data.gates.windows.verbs
	split(command.argv[0], "-")[0] in effect.verbs
	message := concat(" ", [command.argv[0], "changes state off this machine"])
}

default _is_elsewhere(_) := false

_is_elsewhere(command) if regex.match(data.gates.windows.service_cmdlets, command.argv[0])

_is_elsewhere(command) if {
	some at, word in command.argv
	word in data.gates.windows.machine_flags
	not regex.match(data.gates.windows.this_machine, command.argv[at + 1])
}
