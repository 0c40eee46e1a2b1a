# METADATA
# title: Tool tables
# description: >-
#   Judges a command by its program's row in a table. docs/tool-tables.md
#   describes the keys of a row.
package gatepost.lib.tools

import data.gatepost.lib.commands
import data.gatepost.lib.verbs

# METADATA
# description: The objections to all commands of the table at data.gates[gate].tools.
table(gate) := {found |
	some index, command in input.commands
	some found in objections(data.gates[gate].tools[command.argv[0]], command, index)
}

# METADATA
# description: The objections to input.commands[index], given its program's row.
objections(tool, command, index) := set() if _is_harmless(tool, command)

else := {_objection(command, index, phrase, finding) |
	phrases := commands.phrases(command) | {"*"}
	listed := _listed(tool, phrases)
	cases := object.filter(object.get(tool, "when", {}), phrases)
	some [phrase, finding] in array.flatten([listed, _holding(cases, command), _by_verb(tool, command, listed, cases)])
	not _is_void(tool, command, finding.class)
}

# METADATA
# description: The command asks for help or is a dry run.
does_nothing(tool, command) if _is_void(tool, command, "")

_is_harmless(tool, command) if {
	harmless := tool.harmless
	some length in [1, 2, 3]
	concat(" ", array.slice(command.operands, 0, length)) in harmless
}

_objection(command, index, phrase, finding) := {
	"class": finding.class,
	"decision": object.get(finding, "decision", "needs_approval"),
	"fix": object.get(finding, "fix", ""),
	"command": index,
	"message": concat(" ", [
		trim_right(concat(" ", [command.argv[0], phrase]), " *"),
		object.get(finding, "does", _effects[finding.class]),
	]),
}

_effects := {
	"external_write": "changes state off this machine",
	"destructive": "can lose work or data that cannot be rebuilt",
	"secret_access": "shows credentials",
	"out_of_scope": "changes this machine outside the project",
	"opaque": "runs code that cannot be seen first",
	"tamper": "changes what watches the agent",
}

# A finding is a pair: the phrase that matched, and an object with its class.
_listed(tool, phrases) := [[phrase, {"class": class}] |
	some class, entries in object.filter(tool, _effects)
	some phrase in phrases
	phrase in entries
]

_holding(cases, command) := [] if cases == {}

else := [[phrase, case] |
	tokens := commands.tokens(command)
	some phrase, choices in cases
	some case in choices
	object.filter(tokens, object.get(case, "with", ["*"])) != {}
	object.filter(tokens, object.get(case, "also", ["*"])) != {}
	object.filter(tokens, object.get(case, "unless", [])) == {}
	every key, wanted in object.remove(case, ["class", "decision", "does", "fix", "with", "also", "unless"]) {
		_meets(key, wanted, command)
	}
]

# The verb decides for a remote CLI's subcommands that its row does not name.
_by_verb(tool, command, listed, cases) := [[phrase, {"class": "external_write"}]] if {
	tool.remote
	listed == []
	object.remove(cases, ["*"]) == {}
	phrase := _changing_phrase(tool, command)
}

else := [["*", {"class": "opaque", "does": "is given a subcommand that is not known until it runs"}]] if {
	command.unknown != []
	startswith(command.operands[0], "$")
	command.argv[1] != "--"
	_has_subcommands(tool)
}

else := []

# Looks for the verb among the operands that cannot be the value of a flag, and only then among the others.
_changing_phrase(tool, command) := phrase if {
	named := [value | some given in object.filter(command.options, data.lib.verbs.value_flags); some value in given]
	operands := array.slice([operand | some operand in command.operands; not operand in named], 0, 6)
	groups := object.get(tool, "groups", 0)
	values := commands.flag_values(command)
	certain := [operand |
		some index, operand in operands
		index >= groups
		not _may_be_value(operand, index, groups, values)
		not _is_group(operands, index)
	]
	verb := _verb(certain, array.slice(operands, groups, 6))
	_is_changing(tool, verb, count(operands) > groups)
	last := min({index | some index, operand in operands; index >= groups; contains(lower(operand), verb)})
	phrase := concat(" ", array.slice(operands, 0, last + 1))
}

_may_be_value(operand, index, groups, values) if {
	index != groups
	values[operand]
}

_is_group(operands, index) if operands[index] in data.lib.verbs.groups

# A hyphenated word before list or show names a group of commands. In "record-set list", "set" is not the verb.
_is_group(operands, index) if {
	contains(operands[index], "-")
	operands[index + 1] in {"list", "show", "describe"}
}

_verb(certain, operands) := verb if verb := verbs.first(_words(certain))

else := verb if verb := verbs.first(_words(operands))

else := ""

_is_changing(_, verb, _) if verbs.writes(verb)

_is_changing(tool, "", true) if tool.remote == "strict"

# In apps:destroy the last part is the verb; in describe-instances, the first.
_words(operands) := [word |
	some operand in operands
	not contains(operand, "/")
	not contains(operand, "=")
	not contains(operand, ".")
	some word in split(concat("-", array.reverse(split(replace(lower(operand), "_", "-"), ":"))), "-")
]

_has_subcommands(tool) if tool.remote

_has_subcommands(tool) if {
	some entries in object.filter(tool, _effects)
	entries != ["*"]
}

_meets("min_operands", wanted, command) if count(command.operands) >= wanted

_meets("max_operands", wanted, command) if count(command.operands) <= wanted

_meets("operand_prefixes", wanted, command) if strings.any_prefix_match(command.operands, wanted)

_meets("matching", wanted, command) if regex.match(wanted, _line(command))

_meets("unless_matching", wanted, command) if not regex.match(wanted, _line(command))

_meets("unless_script", wanted, command) if not strings.any_suffix_match(command.script, wanted)

_meets("unless_into", wanted, command) if not _installs_into_scope(command, wanted)

_meets("remote_variable", wanted, command) if {
	strings.any_prefix_match(command.env[wanted], ["ssh://", "tcp://"])
	not command.env[wanted] in command.loopback
}

_meets("reads_terminal", true, command) if command.stdin == "terminal"

_meets("to_remote", true, command) if _uploads(command)

_line(command) := concat(" ", array.slice(command.argv, 1, count(command.argv)))

# A copy's destination is its last operand that is not the value of a flag.
_uploads(command) if {
	values := commands.flag_values(command)
	some index, operand in command.operands
	_is_remote(operand)
	every later in array.slice(command.operands, index + 1, count(command.operands)) {
		values[later]
	}
}

_is_remote(operand) if {
	colon := indexof(operand, ":")
	colon > 1
	not contains(substring(operand, 0, colon), "/")
	not startswith(operand, "file:")
}

_installs_into_scope(command, names) if {
	some name in names
	some folder in array.concat(object.get(command.options, name, []), [object.get(command.env, name, "/")])
	not contains(folder, "..")
	_is_local(folder)
}

_is_local(folder) if strings.any_prefix_match(folder, [concat("", [input.project, "/"]), "/tmp/"])

_is_local(folder) if not strings.any_prefix_match(folder, ["/", "~", "$"])

# What a container installs or schedules stays in the container.
_is_void(_, command, "out_of_scope") if command.container != ""

# An emulator, a registry or a development cluster on this machine is not off it.
_is_void(_, command, "external_write") if commands.stays_local(command)

_is_void(tool, command, "external_write") if {
	every address in command.options[tool.endpoint] {
		address in command.loopback
	}
}

_is_void(_, command, "secret_access") if command.shown == false

_is_void(tool, command, _) if {
	not tool.passes_flags_on
	commands.asks_for_help(command)
}

_is_void(tool, command, class) if {
	class != "secret_access"
	not tool.passes_flags_on
	commands.is_dry_run(command)
}

_is_void(tool, command, class) if {
	class != "secret_access"
	flags := tool.dry_run
	some token, _ in object.filter(commands.tokens(command), flags)
	not _is_passed_on(token, command)
}

# A flag after -- is an operand, and belongs to some other program.
_is_passed_on(token, command) if {
	startswith(token, "-")
	token in command.operands
}
