# METADATA
# title: Unknown tools
# description: >-
#   A tool that the policy does not know could do anything, so it does not pass. The tools with which
#   a client only keeps its own books, such as a timer or a message to a subagent, do.
# custom:
#   fix: use the shell or a file tool, or ask the person to allow this tool
package gatepost.gates.unknown_tools

import data.gatepost.lib.client_tools
import data.gatepost.lib.objection

objections contains objection.ask("out_of_scope", -1, message) if {
	not input.tool in {"shell", "read", "write", "edit", "delete", "search", "web_fetch", "web_search", "mcp"}
	not client_tools.harmless
	message := sprintf("the policy does not know the tool %q", [input.tool])
}
