# METADATA
# title: Package managers and publishing
# description: >-
#   Publishing a package changes a registry. Installing for the whole user or system changes what
#   later commands run. Installing the project's own dependencies passes.
# custom:
#   fix: install into the project, or leave publishing to the person or to CI
package gatepost.gates.packages

import data.gatepost.lib.tools

objections contains found if some found in tools.table("packages")
