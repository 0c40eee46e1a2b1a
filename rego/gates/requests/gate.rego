# METADATA
# title: HTTP requests
# description: >-
#   A request that sends data or uses a mutating method changes state off this machine, unless it
#   goes to loopback. Putting a credential in its URL or body, or asking a cloud metadata service
#   for one, is access to a secret.
# custom:
#   fix: use a GET request or a local server, or ask the person
#   routes: [requests]
package gatepost.gates.requests

import data.gatepost.lib.objection

objections contains objection.ask("external_write", request.command, message) if {
	some request in input.requests
	not request.loopback
	_changes(request)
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
	message := sprintf("a credential (%s) would be sent to %s in the URL or the body", [request.credential, request.host])
}

_changes(request) if request.sends_data

_changes(request) if not request.method in {"GET", "HEAD", "OPTIONS", "PROPFIND"}
