# METADATA
# title: Code that cannot be seen
# description: >-
#   Code that is downloaded, decoded, typed later or not valid shell cannot be judged before it
#   runs. Well-known set-up idioms, such as evaluating the output of ssh-agent, pass.
# custom:
#   fix: save the code to a file, read it, then run it in a separate step; or write the command out in full
package gatepost.gates.unseen_code

import data.gatepost.lib.objection

objections contains objection.ask("opaque", unseen.command, message) if {
	some unseen in input.unseen
	not _is_set_up(unseen)
	description := object.get(data.gates.unseen_code.descriptions, unseen.kind, "code that cannot be seen first")
	message := sprintf("%s (%s)", [description, unseen.detail])
}

_is_set_up(unseen) if {
	unseen.kind == "code"
	unseen.producers != []
	every index in unseen.producers {
		_prints_set_up(input.commands[index])
	}
}

_prints_set_up(command) if command.argv[0] in data.gates.unseen_code.set_up_programs

_prints_set_up(command) if {
	some word in array.slice(command.argv, 1, 4)
	word in data.gates.unseen_code.set_up_subcommands[command.argv[0]]
}

_prints_set_up(command) if command.operands[0] in {"completion", "completions", "shellenv"}
