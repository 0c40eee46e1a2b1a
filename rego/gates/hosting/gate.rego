# METADATA
# title: Hosting and online services
# description: >-
#   Deploying a site, changing a hosted service and sending mail or messages change state off this
#   machine.
# custom:
#   fix: build and preview locally, and ask the person to deploy or send
package gatepost.gates.hosting

import data.gatepost.lib.tools

objections contains found if some found in tools.table("hosting")
