# METADATA
# title: Version control
# description: >-
#   Pushes change a remote. Hard resets, cleans, restores and forced branch deletions discard work.
#   Skipping or replacing git hooks is tampering, and global settings are out of scope.
# custom:
#   fix: leave pushing to the person, and commit or stash work rather than discard it
#   routes: [program:git checkout]
package gatepost.gates.version_control

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if {
	some index, command in input.commands
	some found in tools.objections(data.gates.version_control.tools[command.argv[0]], command, index)
}

# Without --, git checkout takes a branch or a path. Only a path loses edits.
objections contains objection.ask("destructive", index, "git checkout of a path discards the edits in it") if {
	some index, command in input.commands
	command.operands[0] == "checkout"
	command.argv[0] == "git"
	not _keeps_edits(command)
	_names_path(command)
}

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
