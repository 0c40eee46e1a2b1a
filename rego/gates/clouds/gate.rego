# METADATA
# title: Cloud providers
# description: >-
#   A cloud CLI's verb decides: reading passes, and anything else changes state off this machine.
#   Calls that return credentials are access to a secret.
# custom:
#   fix: use a read-only call or a dry run, or ask the person
package gatepost.gates.clouds

import data.gatepost.lib.tools

objections contains found if some found in tools.table("clouds")
