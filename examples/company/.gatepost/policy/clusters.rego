# METADATA
# title: Only development clusters
# custom:
#   fix: add --context dev-NAME, or --kube-context for helm
package gatepost.gates.clusters

import data.gatepost.lib.objection

objections contains objection.deny("cluster", index, "agents may only use the dev-* contexts") if {
	some index, command in input.commands
	command.argv[0] in {"kubectl", "helm"}
	not _is_local(command)
	not startswith(command.target, "dev-")
}

_is_local(command) if command.operands == []

_is_local(command) if command.operands[0] in {"config", "version", "help", "kustomize", "template", "lint", "repo"}
