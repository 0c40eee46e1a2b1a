# METADATA
# title: Version control
# description: >-
#   Pushes change a remote. A reset, checkout, restore, clean or branch deletion needs approval if it
#   discards uncommitted work, a stash, or commits that no other ref holds, or if that is not known.
#   Skipping or replacing git hooks is tampering, and global settings are out of scope.
# custom:
#   fix: leave it to the person
package gatepost.gates.version_control

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains _with_fix(found) if {
	some index, command in input.commands
	some found in tools.objections(data.gates.version_control.tools[command.argv[0]], command, index)
	not _is_answered(command, found.class)
}

objections contains _with_fix(objection.ask("destructive", index, message)) if {
	some index, command in input.commands
	command.discards.work != []
	not tools.does_nothing({}, command)
	message := sprintf("%s would discard %s", [_name(command), concat(", ", command.discards.work)])
}

# Without --, git checkout takes a branch or a path. Only a path loses edits.
objections contains _with_fix(objection.ask("destructive", index, "git checkout of a path may discard edits")) if {
	some index, command in input.commands
	command.argv[0] == "git"
	command.operands[0] == "checkout"
	not _is_answered(command, "destructive")
	not _keeps_edits(command)
	_names_path(command)
}

_name(command) := concat(" ", ["git", command.operands[0]]) if command.argv[0] == "git"

else := command.argv[0]

_with_fix(found) := object.union(found, {"fix": object.get(data.gates.version_control.fixes, found.class, "")})

# Names decide only where the repository has not said what would be lost.
_is_answered(command, "destructive") if command.discards.known

_is_answered(command, "destructive") if command.discards.work != []

# Creating a branch and settling a conflict lose nothing.
_keeps_edits(command) if {
	some flag in command.flags
	flag in {"-b", "-B", "--orphan", "-t", "--track", "--ours", "--theirs", "--conflict", "--help"}
}

_names_path(command) if count(command.operands) > 2

_names_path(command) if {
	"--" in array.slice(command.argv, 0, count(command.argv) - 1)
}

_names_path(command) if {
	not strings.any_prefix_match(command.operands[1], data.gates.version_control.branch_prefixes)
	some pattern in data.gates.version_control.path_patterns
	regex.match(pattern, command.operands[1])
}
