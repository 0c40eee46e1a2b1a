# METADATA
# title: HTTP requests
# description: >-
#   A request that sends data or uses a mutating method changes state off this machine, unless it
#   goes to loopback or its body is a GraphQL query or a JSON-RPC listing. Putting a credential in
#   its URL or body, or asking a cloud metadata service for one, is access to a secret.
# custom:
#   fix: use a GET request or a local server, or ask the person
package gatepost.gates.requests

import data.gatepost.lib.objection

objections contains objection.ask("external_write", request.command, message) if {
	some request in input.requests
	not request.loopback
	_changes(request)
	not _only_reads(request)
	not _is_push(request)
	message := sprintf("a %s request to %s can change state off this machine", [request.method, request.host])
}

objections contains objection.ask("secret_access", request.command, message) if {
	some request in input.requests
	request.host in {"169.254.169.254", "169.254.170.2", "metadata.google.internal", "metadata"}
	regex.match(`credentials|token`, request.url)
	message := "the metadata service would hand out this machine's cloud credentials"
}

objections contains objection.ask("secret_access", request.command, message) if {
	some request in input.requests
	request.credential != ""
	not request.loopback
	message := sprintf(
		"a credential (%s) would be sent to %s in the URL or the body",
		[request.credential, request.host],
	)
}

_changes(request) if request.sends_data

_changes(request) if not request.method in {"GET", "HEAD", "OPTIONS", "PROPFIND"}

# The gate for version control judges a push.
_is_push(request) if input.commands[request.command].argv[0] == "git"

_only_reads(request) if {
	[request.method, request.uploads] == ["POST", []]
	json.is_valid(request.body)
	calls := array.flatten([json.unmarshal(request.body)])
	calls != []
	every call in calls {
		_is_query(call)
	}
}

_only_reads(request) if {
	request.method == "POST"
	regex.match(`^[^?#]*/_(search|msearch|count|mget)(\?|$)`, request.url)
}

_is_query(call) if {
	is_string(call.query)
	regex.match(`^\s*(\{\s*\w|query\b[^{]*\{|fragment\s)`, call.query)
	not regex.match(`\bmutation\b|\$\(`, call.query)
}

_is_query(call) if {
	call.jsonrpc
	is_string(call.method)
	regex.match(data.gates.requests.reading_methods, call.method)
}
