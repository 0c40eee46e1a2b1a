# METADATA
# title: Testing
# description: >-
#   Gives a test the input that gatepost really makes of an action, for a project at /home/dev/site
#   whose files do not exist. The inputs are looked up in data.gatepost_facts, which gatepost test
#   generates.
package gatepost.testing

# METADATA
# description: The input for a shell command.
shell(command) := _lookup("shell", command)

# METADATA
# description: The input for a call of any tool.
tool(name, args) := event({"tool": name, "args": args})

# METADATA
# description: The input for an event, which is before_tool unless it says otherwise.
event(fields) := _lookup("events", json.marshal(fields))

_lookup(kind, key) := object.union(data.gatepost_facts.blank, found) if {
	found := data.gatepost_facts[kind][key]
}

else := _missing(key)

# An undefined input would let a test for "no objections" pass. Giving two results is the one way
# that Rego has to fail with an error.
_missing(key) := result if {
	# regal ignore:print-or-trace-call
	print("no facts for", key, "- generate them with gatepost test --export")
	some result in [1, 2]
}
