# METADATA
# title: Tasks that cannot be read
# description: >-
#   Package scripts, make targets and shell scripts are judged by what they contain. Where that
#   cannot be read, a task named deploy, publish or release counts as a change off this machine.
# custom:
#   fix: run the steps of the task one by one, or ask the person
package gatepost.gates.tasks

import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains objection.ask("external_write", index, message) if {
	some index, command in input.commands
	some task in _tasks(command)
	parts := regex.split(`[:_-]`, task)
	parts[0] in {"deploy", "publish", "release"}
	concat("-", array.slice(parts, 1, count(parts))) in data.gates.tasks.targets
	not _was_read(task)
	not tools.does_nothing({"dry_run": ["-n", "--just-print", "--dry", "--show", "--summary"]}, command)
	message := sprintf("the task %s could not be read, and its name says that it ships something", [task])
}

_tasks(command) := command.operands if {
	command.argv[0] in {"make", "gmake", "just", "task", "mage", "rake", "turbo", "nx", "invoke", "poe"}
}

else := array.slice(command.operands, 1, 2) if {
	command.argv[0] in {"npm", "pnpm", "yarn", "bun", "composer", "mise"}
	command.operands[0] in {"run", "run-script"}
}

else := array.slice(command.operands, 0, 1) if {
	command.argv[0] in {"pnpm", "yarn"}
	command.operands[0] != "publish"
}

# A task that hands over to a program in another language is still unread.
_was_read(task) if {
	ending := concat("", ["#", task])
	programs := {command.argv[0] | some command in input.commands; endswith(command.script, ending)}
	programs != set()
	not strings.any_suffix_match(programs, [".py", ".js", ".mjs", ".cjs", ".ts", ".rb"])
}
