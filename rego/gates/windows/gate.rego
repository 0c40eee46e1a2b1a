# METADATA
# title: Windows administration
# description: >-
#   Formatting a disk or deleting a main branch of the registry is denied. Deleting registry keys,
#   services or backups and stopping services are destructive. Other changes to the system are out
#   of scope. A PowerShell cmdlet that has no POSIX counterpart is judged by its verb.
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
	message := concat(" ", [name, effect.does])
}
