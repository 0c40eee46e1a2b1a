# METADATA
# title: Commands
# description: Questions about the elements of input.commands.
package gatepost.lib.commands

# METADATA
# description: >-
#   The command's first one to four operands, joined by spaces: "pr" and
#   "pr create" for gh pr create. It is {""} if there are none. An operand that
#   may be the value of a flag is tried both ways.
phrases(command) := {concat(" ", array.slice(words, 0, length)) |
	some words in _readings(command)
	some length in [1, 2, 3, 4]
}

_readings(command) := [command.operands] if command.options == {}

else := [command.operands] if {
	values := flag_values(command)
	object.filter(values, array.slice(command.operands, 0, 3)) == {}
}

else := [command.operands, without_values, after_value] if {
	values := flag_values(command)
	without_values := [word | some word in command.operands; not values[word]]
	without_values != []
	after_value := array.slice(command.operands, count(object.filter(values, [command.operands[0]])), 5)
}

else := [command.operands]

# METADATA
# description: Has a key for every word that is, or may be, the value of a flag.
flag_values(command) := {value: true | some values in command.options; some value in values}

# METADATA
# description: >-
#   Has a key for everything that a rule can look for: flags, operands,
#   "--flag=value" however it was written, "NAME=" and "NAME=value" for each
#   variable set for the command, and "*".
tokens(command) := {token: true |
	options := [concat("=", [flag, value]) | some flag, values in command.options; some value in values]
	variables := [concat("=", [name, shown]) | some name, value in command.env; some shown in ["", value]]
	some token in array.flatten([["*"], command.flags, command.operands, options, variables])
}

# METADATA
# description: The command only prints its usage or version.
asks_for_help(command) if command.help

# METADATA
# description: >-
#   The command talks only to this machine: to a loopback address, or to a
#   development cluster there. A cluster of another name may be a tunnel.
# scope: document
stays_local(command) if [command.target_kind, command.locality] == ["host", "local"]

stays_local(command) if {
	[command.target_kind, command.locality] == ["cluster", "local"]
	some pattern in data.lib.commands.development_clusters
	glob.match(pattern, null, command.target)
}

# METADATA
# description: The command has a dry-run flag, and nothing that cancels it.
is_dry_run(command) if {
	not "--no-dry-run" in command.flags
	some flag in command.flags
	lower(flag) in {"--dry-run", "--dryrun", "-dry-run", "--dry_run", "--what-if", "--whatif"}
	every value in object.get(command.options, flag, []) {
		not lower(value) in {"none", "false", "no", "0"}
		not _is_unknown_value(command, flag, value)
	}
}

_is_unknown_value(command, flag, value) if {
	some index in command.unknown
	command.argv[index] == concat("=", [flag, value])
}
