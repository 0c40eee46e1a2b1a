# METADATA
# title: Kubernetes
# description: >-
#   Changing a cluster, or running a command in one, changes state off this machine. Printing a
#   Secret or the raw kubeconfig is access to a secret.
# custom:
#   fix: use a read-only form such as get, diff or --dry-run=server, or ask the person
package gatepost.gates.kubernetes

import data.gatepost.lib.tools

objections contains found if {
	some index, command in input.commands
	some found in tools.objections(data.gates.kubernetes.tools[command.argv[0]], command, index)
}
