# METADATA
# title: Secret stores
# description: >-
#   Reading from a vault, password manager or keychain, or decrypting a file, is access to a secret.
#   Changing a hosted store changes state off this machine.
# custom:
#   fix: let the program that needs the secret read it itself, or ask the person
package gatepost.gates.secret_stores

import data.gatepost.lib.tools

objections contains found if some found in tools.table("secret_stores")
