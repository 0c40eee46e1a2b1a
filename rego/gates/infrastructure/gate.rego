# METADATA
# title: Infrastructure as code
# description: >-
#   Applying, importing and destroying change real infrastructure. State and decrypted outputs hold
#   secrets. Plans and previews pass.
# custom:
#   fix: run the plan or preview, and ask the person to apply it
package gatepost.gates.infrastructure

import data.gatepost.lib.tools

objections contains found if some found in tools.table("infrastructure")
