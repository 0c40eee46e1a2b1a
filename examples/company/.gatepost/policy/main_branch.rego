# METADATA
# title: No commits on main
# custom:
#   fix: run git switch -c NAME first
package gatepost.gates.main_branch

import data.gatepost.lib.objection

objections contains objection.deny("branch", index, "work is committed on a feature branch, not on main") if {
	some index, command in input.commands
	command.argv[0] == "git"
	command.operands[0] in {"commit", "merge", "cherry-pick", "revert", "am"}
	not "--ff-only" in command.flags
	_branch_before(index) == "main"
}

# The branch that the line last switched to, or else the one that is checked out.
_branch_before(index) := _switches[max({i | some i, _ in _switches; i < index})] if {
	some i, _ in _switches
	i < index
} else := input.git.branch

_switches[index] := _destination(command) if {
	some index, command in input.commands
	command.argv[0] == "git"
	command.operands[0] in {"switch", "checkout"}
}

_destination(command) := names[0] if {
	names := [name | some flag in ["-c", "-C", "-b", "-B"]; some name in command.options[flag]]
	names != []
} else := command.operands[1] if {
	command.operands[0] == "switch"
} else := "main" if {
	# After checkout, any other word may be a file.
	command.operands == ["checkout", "main"]
}
