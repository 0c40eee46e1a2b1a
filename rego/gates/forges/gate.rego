# METADATA
# title: Forges and trackers
# description: >-
#   Creating, changing or merging anything on GitHub, GitLab and their kin changes state off this
#   machine. Printing their tokens is access to a secret.
# custom:
#   fix: prepare the change locally and ask the person to submit it
package gatepost.gates.forges

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if some found in tools.table("forges")

objections contains objection.ask("external_write", index, message) if {
	some index, command in input.commands
	command.operands[0] == "api"
	command.argv[0] in {"gh", "glab", "hub", "tea"}
	not tools.does_nothing({}, command)
	_changes(command)
	message := sprintf("%s api sends a request that changes state off this machine", [command.argv[0]])
}

# GraphQL is always a POST, so its query decides.
_changes(command) := _mutates(command) if "graphql" in command.operands

else := (methods - {"GET", "HEAD"}) != set() if {
	methods := {upper(method) | some flag in ["-X", "--method"]; some method in command.options[flag]}
	methods != set()
}

else if {
	some flag in command.flags
	flag in {"-f", "-F", "--field", "--raw-field", "--input"}
}

default _mutates(_) := false

_mutates(command) if "--input" in command.flags

_mutates(command) if {
	some word in command.argv
	regex.match(`(query=|\})\s*(#.*\s*)*mutation\b|query=[@$]`, word)
}
