# METADATA
# title: System administration
# description: >-
#   Formatting a disk is denied. Stopping the machine or its services and killing processes
#   wholesale are destructive. Scheduled jobs, accounts, mounts, firewalls and system settings are
#   out of scope.
# custom:
#   fix: act on one process or on files in the project, or ask the person
package gatepost.gates.system

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if some found in tools.table("system")

objections contains objection.ask("destructive", index, message) if {
	some index, command in input.commands
	_kills_wholesale(command)
	message := sprintf("%s would stop every process of a kind, not only this project's", [command.argv[0]])
}

_kills_wholesale(command) if {
	command.argv[0] == "pkill"
	not tools.does_nothing({}, command)
	_selects_many(command)
}

_kills_wholesale(command) if {
	command.argv[0] == "kill"
	some index in command.upstream
	finder := input.commands[index]
	finder.argv[0] in {"pgrep", "pidof", "grep", "rg", "awk"}
	_selects_many(finder)
}

_kills_wholesale(command) if {
	command.argv[0] == "kill"
	finders := {input.commands[index].argv[0] | some index in command.upstream}
	"ps" in finders
	finders & {"grep", "rg", "awk", "head"} == set()
}

_selects_many(command) if {
	some word in command.operands
	pattern := regex.replace(word, `^/([^/]+)/.*$`, "$1")
	lower(strings.replace_n({"[": "", "]": ""}, pattern)) in data.gates.system.common_processes
}

_selects_many(command) if {
	owners := {owner | some flag in ["-u", "-U", "--euid", "--uid"]; some owner in command.options[flag]}
	owners != set()
	every operand in command.operands {
		operand in owners
	}
}
