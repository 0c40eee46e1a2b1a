# METADATA
# title: Entry point
# description: Collects the objections of every gate to the event in input.
package gatepost.main

# METADATA
# description: The objections, by the name of the gate that makes them.
# entrypoint: true
objections[name] := found if {
	some name
	found := data.gatepost.gates[name].objections
	found != set()
}
