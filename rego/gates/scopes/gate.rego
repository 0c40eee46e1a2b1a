# METADATA
# title: Named scopes
# description: >-
#   Where the configuration declares scopes, a run must name one, and may use only that scope's
#   tools, change only its files and request only its hosts.
# custom:
#   fix: stay within the run's scope, or ask the person to widen it
package gatepost.gates.scopes

import data.gatepost.lib.client_tools
import data.gatepost.lib.objection
import data.gatepost.lib.paths

objections contains objection.ask("out_of_scope", -1, message) if {
	declared := concat(", ", sort(object.keys(data.gatepost_settings.scopes)))
	not _scope
	message := sprintf("the run's scope %q is not one of those declared: %s", [input.run.scope, declared])
}

objections contains objection.ask("out_of_scope", -1, message) if {
	allowed := _scope.tools
	not lower(input.tool) in allowed
	not client_tools.harmless
	message := sprintf("scope %s does not include the tool %s", [input.run.scope, input.tool])
}

objections contains objection.about(path, "out_of_scope", "needs_approval", message) if {
	globs := _scope.write
	some path in input.paths
	paths.changed(path)
	paths.in_workspace(path)
	not _is_writable(path, globs)
	message := sprintf("scope %s does not let the run change %s", [input.run.scope, paths.label(path)])
}

objections contains objection.ask("out_of_scope", request.command, message) if {
	allowed := _scope.hosts
	some request in input.requests
	not request.loopback
	not _is_listed(request.host, allowed)
	message := sprintf("scope %s does not include the host %s", [input.run.scope, request.host])
}

_scope := data.gatepost_settings.scopes[input.run.scope]

_is_writable(path, globs) if {
	not path.unknown
	paths.selected(_name(path), globs)
}

_name(path) := path.path if path.zone == "added"

else := path.name

_is_listed(host, allowed) if {
	some pattern in allowed
	glob.match(pattern, null, host)
}
