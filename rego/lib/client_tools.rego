# METADATA
# title: The clients' own tools
# description: >-
#   Says whether a tool with no neutral form is one with which a client only keeps its own books, or
#   only looks at something.
package gatepost.lib.client_tools

# METADATA
# scope: document
# description: The tool is internal, or data.lib.client_tools lists this use of it for the client.
harmless if input.tool == "internal"

harmless if {
	some entry in data.lib.client_tools[input.agent]
	input.tool in entry.names
	_has_listed_values(entry)
	not _has_risky_switch(entry)
}

_has_listed_values(entry) if {
	every argument, values in object.get(entry, "when", {}) {
		input.args[argument] in values
	}
}

_has_risky_switch(entry) if {
	value := input.args[entry.unless]
	not value in {false, null}
}
