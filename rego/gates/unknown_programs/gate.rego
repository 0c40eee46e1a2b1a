# METADATA
# title: Unknown programs
# description: >-
#   A program that no table lists passes, unless its subcommand is deploy, publish or upload, or is a
#   noun followed by a verb such as delete or send. With before_tool.unknown_programs set, every such
#   program is stopped.
# custom:
#   fix: use a program that the policy knows, or ask the person
package gatepost.gates.unknown_programs

import data.gatepost.lib.commands
import data.gatepost.lib.objection
import data.gatepost.lib.tools
import data.gatepost.lib.verbs

objections contains found if {
	decision := data.gatepost_settings.unknown_programs
	some index, command in input.commands
	not _is_known(command.argv[0])
	not _was_read(command)
	message := sprintf("no policy knows the program %s", [command.argv[0]])
	found := object.union(objection.ask("out_of_scope", index, message), {"decision": decision})
}

objections contains objection.ask("external_write", index, message) if {
	some index, command in input.commands
	some operand in command.operands
	_holds_verb(lower(operand))
	not _is_known(command.argv[0])
	values := commands.flag_values(command)
	words := array.slice([word | some word in command.operands; not values[word]], 0, 3)
	not verbs.reads(words[0])
	verb := verbs.first(words)
	_reads_as_remote(verb, words, command)
	not _was_read(command)
	not tools.does_nothing({}, command)
	message := sprintf("%s %s reads like a change off this machine", [command.argv[0], verb])
}

_holds_verb(word) if {
	some verbs_of_kind in data.gates.unknown_programs.verbs
	some verb in verbs_of_kind
	contains(word, verb)
}

_reads_as_remote(verb, _, _) if verb in data.gates.unknown_programs.verbs.shipping

# PROGRAM NOUN VERB is the shape of a service's client.
_reads_as_remote(verb, words, command) if {
	verb in data.gates.unknown_programs.verbs.after_noun
	verb != words[0]
	not words[0] in {"cache", "local", "stash"}
	not contains(command.program, "/")
}

_is_known(program) if program in data.gates.unknown_programs.ordinary

_is_known(program) if {
	some gate in data.gates.unknown_programs.tables
	data.gates[gate].tools[program]
}

_is_known(program) if regex.match(`^(python|pip|ruby|perl|php|gcc|clang)-?[\d.]+$`, program)

# A script of the project is judged by the commands in it.
_was_read(command) if command.argv[0] in _scripts

_scripts contains parts[count(parts) - 1] if {
	some command in input.commands
	parts := split(command.script, "/")
}
