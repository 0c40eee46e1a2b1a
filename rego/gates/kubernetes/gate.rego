# METADATA
# title: Kubernetes
# description: >-
#   Changing a cluster, or running a command in one, changes state off this machine. A local
#   development cluster, such as kind's on a loopback address, is not off it. Printing a Secret or
#   the raw kubeconfig is access to a secret.
# custom:
#   fix: use a read-only form such as get, diff or --dry-run=server, or ask the person
package gatepost.gates.kubernetes

import data.gatepost.lib.tools

objections contains found if some found in tools.table("kubernetes")
