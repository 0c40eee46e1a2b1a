# METADATA
# title: Objections
# description: >-
#   Builds objections that say which command or file they are about, so that an
#   exception for one command does not excuse another.
package gatepost.lib.objection

# METADATA
# description: >-
#   Asks for approval of input.commands[index], or of the whole event if the
#   index is -1.
ask(class, index, message) := {"class": class, "decision": "needs_approval", "command": index, "message": message}

# METADATA
# description: Refuses input.commands[index], or the whole event if the index is -1.
deny(class, index, message) := {"class": class, "decision": "deny", "command": index, "message": message}

# METADATA
# description: Objects to an element of input.paths.
about(path, class, decision, message) := {
	"class": class,
	"decision": decision,
	"command": path.command,
	"path": path.path,
	"message": message,
}
