# METADATA
# title: Only listed MCP servers and hosts
# custom:
#   fix: ask the platform team to add it to services.rego
package gatepost.gates.services

import data.gatepost.lib.objection

_servers := {"github", "docs"}

_hosts := {"github.com", "registry.npmjs.org", "pypi.org"}

objections contains objection.deny("service", -1, sprintf("the MCP server %q is not listed", [input.args.server])) if {
	input.tool == "mcp"
	not input.args.server in _servers
}

objections contains objection.deny("service", request.command, message) if {
	some request in input.requests
	not request.loopback
	not request.host in _hosts
	message := sprintf("the host %q is not listed", [request.host])
}
